fn main() -> std::process::ExitCode {
    rabbithole_daemon::main()
}
