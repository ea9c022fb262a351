//! Results go to standard output, and all else to standard error. Users' text cannot drive the terminal in either.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};
use jostle_scene::internal::printable;

pub fn print(text: impl Display) -> Result<()> {
    print_verbatim(format!("{}\n", printable(&text.to_string())).as_bytes())
}

/// A reader that has gone, as `head` does, is no failure.
pub fn print_verbatim(bytes: &[u8]) -> Result<()> {
    match io::stdout()
        .write_all(bytes)
        .and_then(|()| io::stdout().flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(error(
            ErrorKind::System,
            format!("cannot write to standard output: {cause}"),
        )),
        _ => Ok(()),
    }
}

/// One line of ASCII, so that it is both exact and harmless.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).expect("reports hold only numbers, text and lists");
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7f) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(escape).collect()
}

pub fn tell(text: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

/// A bar that shows only on a terminal, and is gone when it is dropped.
pub fn progress(label: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    let bar = ProgressBar::new(length)
        .with_style(style)
        .with_message(printable(label).into_owned());
    bar.with_finish(ProgressFinish::AndClear)
}

/// Lines up rows of cells: the first column on the left, and the others on the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let pad = |(column, cell): (usize, &String)| match column {
        0 => format!("{cell:<0$}", width(0)),
        _ => format!("  {cell:>0$}", width(column)),
    };
    let lines: Vec<String> = rows
        .iter()
        .map(|row| row.iter().enumerate().map(pad).collect())
        .collect();
    lines
        .iter()
        .map(|line| line.trim_end())
        .collect::<Vec<_>>()
        .join("\n")
}
