//! What scenes cost when they are built as games build them, and how that grows. Each row is a ratio of two times that are
//! taken in turn, with a goal. Arguments choose the rows whose names start so. It exits 1 if a row misses its goal.

mod growth;
mod scenes;
mod stalls;
mod sweep;
mod timing;

fn main() -> std::process::ExitCode {
    let mut report = timing::Report::new();
    scenes::run(&mut report);
    stalls::run(&mut report);
    growth::run(&mut report);
    sweep::run(&mut report);
    report.finish()
}
