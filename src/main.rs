//! The `optstat` command.

fn main() -> std::process::ExitCode {
    optstat::cli::main()
}
