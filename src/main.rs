fn main() -> std::process::ExitCode {
    toolkit::cli_main()
}
