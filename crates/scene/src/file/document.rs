//! Parses a scene, and points errors at their places in it.

use std::ops::Range;

use jostle_core::internal::{Place, error, place_of, with_place};
use jostle_core::{Error, ErrorKind, Result};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::overrides;
use super::tables::Scene;
use crate::build::has_memory;
use crate::text::{Source, suggestion};

pub(super) const VERSION: u64 = 1;

/// What the parsed tree takes, for each table and for each byte of text.
const BYTES_PER_TABLE: usize = 1200;
const BYTES_PER_BYTE: usize = 32;

type Tree<'a> = Spanned<DeValue<'a>>;

/// The tree is large, so it is not kept: an error parses the text again to find its place.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub source: Source<'a>,
    pub overrides: &'a [String],
}

impl<'a> Document<'a> {
    fn check_memory(&self) -> Result<()> {
        let Source { name, text } = self.source;
        let tables = text.matches("[[").count() + text.matches('{').count();
        let bytes = tables
            .saturating_mul(BYTES_PER_TABLE)
            .saturating_add(text.len().saturating_mul(BYTES_PER_BYTE));
        if has_memory(bytes) {
            return Ok(());
        }
        let need = format!(
            "{name} needs about {} MB to read, which is over this process's memory limit",
            bytes >> 20
        );
        Err(error(
            ErrorKind::Limit,
            format!("{need}; put its balls in a CSV file, and [[import]] that"),
        ))
    }

    pub fn parse(&self) -> Result<Tree<'a>> {
        let Self { source, overrides } = *self;
        let root = DeTable::parse(source.text).map_err(|cause| {
            let message = match cause.message() {
                message if message.contains("recursion") || message.contains("recurse") => {
                    "nesting is over the limit of 80 levels; flatten it".into()
                }
                message => format!("this is not valid TOML: {message}"),
            };
            self.fault(ErrorKind::Invalid, cause.span().unwrap_or(0..0), &message)
        })?;
        let mut root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
        for (index, text) in overrides.iter().enumerate() {
            // Places past the end of the text stand for the overrides.
            let span = source.text.len() + 1 + index..source.text.len() + 2 + index;
            let applied = overrides::apply(root.get_mut(), text, span.clone());
            applied.map_err(|message| self.fault(ErrorKind::Invalid, span, &message))?;
        }
        Ok(root)
    }

    /// Comes before all else, because a newer format may have keys that this one does not know.
    fn check_version(&self, root: &Tree<'_>) -> Result<()> {
        let Some(version) = root.get_ref().get("version") else {
            let message =
                format!("the scene has no `version`; start it with the line `version = {VERSION}`");
            return Err(self.fault(ErrorKind::Invalid, 0..usize::MAX, &message));
        };
        let message = match f64::deserialize(ValueDeserializer::from(version.clone())) {
            Ok(number) if number == VERSION as f64 => return Ok(()),
            Ok(number) if number > VERSION as f64 => {
                format!(
                    "`version` {number} is from a newer Jostle; this release reads up to {VERSION}, so upgrade it"
                )
            }
            _ => format!("`version` must be the number {VERSION}"),
        };
        Err(self.fault(ErrorKind::Invalid, version.span(), &message))
    }

    pub fn read_versioned(&self) -> Result<Scene> {
        self.check_memory()?;
        let root = self.parse()?;
        self.check_version(&root)?;
        self.read_from(root)
    }

    pub fn read(&self) -> Result<Scene> {
        self.read_from(self.parse()?)
    }

    fn read_from(&self, root: Tree<'_>) -> Result<Scene> {
        Scene::deserialize(ValueDeserializer::from(root)).or_else(|cause| {
            let span = cause.span().unwrap_or(0..0);
            let message = explain(cause.message(), key_of(self.parse()?.get_ref(), &span));
            Err(self.fault(ErrorKind::Invalid, span, &message))
        })
    }

    /// Points an error from the nth table of a kind at the value to blame, or else at the table.
    pub fn locate(&self, cause: Error, kind: &'static str, index: usize) -> Error {
        let Ok(root) = self.parse() else {
            return cause;
        };
        let tables = root.get_ref().get(kind).unwrap_or(&root);
        let table = tables.get_ref().get(index).unwrap_or(tables);
        let message = cause.to_string();
        let quoted = |value: &DeValue<'_>| {
            value
                .as_str()
                .is_some_and(|name| message.contains(&format!("{name:?}")))
        };
        let span = match cause.key() {
            Some(wanted) => search(table.get_ref(), &|key, _| key == wanted),
            None => search(table.get_ref(), &|key, value| {
                key != "name" && quoted(value)
            }),
        };
        let fault = self.fault(cause.kind(), span.unwrap_or(table.span()), &message);
        let place = Place {
            table: Some((kind, index)),
            ..place_of(&fault)
        };
        with_place(fault, place)
    }

    fn fault(&self, kind: ErrorKind, span: Range<usize>, message: &str) -> Error {
        match span
            .start
            .checked_sub(self.source.text.len() + 1)
            .and_then(|index| self.overrides.get(index))
        {
            Some(text) if message.ends_with("]]") => error(
                kind,
                format!("--set {text}: {message}, and `--set` only changes those that exist"),
            ),
            Some(text) => error(kind, format!("--set {text}: {message}")),
            None => {
                let line = Some(self.source.line_at(span.start));
                let fault = error(kind, self.source.underline(span, message));
                with_place(fault, Place { line, table: None })
            }
        }
    }
}

fn children<'v, 'i>(
    key: &'v str,
    value: &'v DeValue<'i>,
) -> Vec<(&'v str, &'v Spanned<DeValue<'i>>)> {
    match value {
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| (&**key.get_ref(), value))
            .collect(),
        DeValue::Array(items) => items.iter().map(|item| (key, item)).collect(),
        _ => Vec::new(),
    }
}

/// Every value under this one with its key, the shallowest first.
fn descendants<'v, 'i>(value: &'v DeValue<'i>) -> Vec<(&'v str, &'v Spanned<DeValue<'i>>)> {
    let mut all = children("", value);
    let mut next = 0;
    while let Some(&(key, value)) = all.get(next) {
        all.extend(children(key, value.get_ref()));
        next += 1;
    }
    all
}

fn search(value: &DeValue<'_>, test: &dyn Fn(&str, &DeValue<'_>) -> bool) -> Option<Range<usize>> {
    descendants(value)
        .into_iter()
        .find(|(key, value)| test(key, value.get_ref()))
        .map(|(_, value)| value.span())
}

pub(super) fn key_of<'v>(root: &'v DeValue<'_>, span: &Range<usize>) -> Option<&'v str> {
    descendants(root)
        .into_iter()
        .rfind(|(_, value)| value.span() == *span)
        .map(|(key, _)| key)
}

/// How serde's messages start, and how they end, with the words that a scene file has for the same. What a user typed
/// stands between the two, and is left alone.
const STARTS: [(&str, &str); 7] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("duplicate field", "duplicate key"),
    ("unknown variant", "unknown value"),
    ("invalid type: sequence", "invalid type: list"),
    ("invalid type: map", "invalid type: table"),
    ("invalid type: floating point", "invalid type: number"),
];
const ENDS: [(&str, &str); 4] = [
    ("expected f32", "expected a number"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list"),
    ("there are no fields", "there are no keys"),
];

/// Puts one of serde's messages in the words of a scene file.
pub(super) fn explain(message: &str, key: Option<&str>) -> String {
    let mut message = message.to_string();
    for (theirs, ours) in STARTS {
        if let Some(rest) = message.strip_prefix(theirs) {
            message = format!("{ours}{rest}");
        }
    }
    for (theirs, ours) in ENDS {
        if let Some(rest) = message.strip_suffix(theirs) {
            message = format!("{rest}{ours}");
        }
    }
    if let Some((unknown, expected)) = message
        .rsplit_once("`, expected ")
        .filter(|_| message.starts_with("unknown"))
    {
        let given = unknown.split_once('`').map_or("", |(_, given)| given);
        let known = expected.split('`').skip(1).step_by(2);
        return format!(
            "{unknown}`; {}",
            suggestion(given, known).unwrap_or_else(|| format!("expected {expected}"))
        );
    }
    match key {
        Some(key) if message.contains("table, expected a list") => {
            format!("`{key}` must be a list; a table that can repeat is written [[{key}]]")
        }
        Some(key) if message.starts_with("missing") => format!("`{key}` has a {message}; add it"),
        Some(key) => format!("`{key}`: {message}"),
        None => message,
    }
}
