//! Builds, runs, tests and debugs programs for the Atari ST and the Commodore 64.

fn main() -> std::process::ExitCode {
    petri::main()
}
