//! Messages and progress on standard error, laid out like cargo's.

use std::fmt::Display;
use std::io::{IsTerminal, stderr};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn has_color() -> bool {
    stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

fn bold(color: AnsiColor) -> Style {
    if has_color() { color.on_default().bold() } else { Style::new() }
}

pub fn status(verb: &str, message: impl Display) {
    let style = bold(AnsiColor::Green);
    eprintln!("{style}{verb:>12}{style:#} {message}");
}

pub fn warning(message: impl Display) {
    let style = bold(AnsiColor::Yellow);
    eprintln!("{style}warning{style:#}: {message}");
}

pub fn error(message: impl Display) {
    let style = bold(AnsiColor::Red);
    eprintln!("{style}error{style:#}: {message}");
}

/// It shows only on a terminal, and is cleared when it is dropped.
pub fn progress(verb: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:25}] {pos}/{len}: {wide_msg}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    ProgressBar::new(steps as u64).with_style(style).with_prefix(verb).with_finish(ProgressFinish::AndClear)
}
