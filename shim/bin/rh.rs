fn main() -> std::process::ExitCode {
    rabbithole_shim::rh::main()
}
