//! The launcher `st-killer`.

fn main() -> std::process::ExitCode {
    petri::launcher_main("st-killer")
}
