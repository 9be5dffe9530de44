fn main() -> std::process::ExitCode {
    rabbithole_shim::mcp::main()
}
