fn main() -> std::process::ExitCode {
    rabbithole_shim::ctl::main()
}
