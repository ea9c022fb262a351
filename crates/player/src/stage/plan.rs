//! The text of a scene, changed table by table. Its comments and layout are kept.

use std::path::PathBuf;
use std::sync::Arc;

use jostle_core::internal::error;
use jostle_core::{Error, ErrorKind, Result};
use jostle_scene::internal::{Loaded, Origin, load_text_in, overridden_values};
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Value};

use crate::keys::replace;

#[derive(Clone, Default)]
pub(super) struct Plan {
    /// As of the last [`Plan::close`].
    text: Arc<str>,
    folder: PathBuf,
    /// Only while it is being changed, since a large scene is slow to parse.
    document: Option<DocumentMut>,
    /// Counts the changes, and those that the text has.
    pub edits: u64,
    written: u64,
}

fn unreadable(cause: toml_edit::TomlError) -> Error {
    let message = format!("the scene cannot be changed: {}", cause.message());
    error(ErrorKind::Invalid, message)
}

/// Turns `ball = [{ … }]` into `[[ball]]`, and `world = { … }` into `[world]`, so that all tables are alike.
fn spell_out(document: &mut DocumentMut) {
    document.retain(|_, item| !item.as_array().is_some_and(|list| list.is_empty()));
    for (mut key, item) in document.iter_mut() {
        if !item.is_array() && !item.is_inline_table() {
            continue;
        }
        *item = match std::mem::take(item).into_array_of_tables() {
            Ok(tables) => tables.into(),
            Err(other) => other.into_table().map_or_else(|other| other, Item::from),
        };
        let above = key.leaf_decor().prefix().and_then(RawString::as_str);
        let comments = above.filter(|above| above.contains('#')).map(String::from);
        let first = match item {
            Item::ArrayOfTables(tables) => tables.get_mut(0),
            other => other.as_table_mut(),
        };
        if let Some((table, comments)) = first.zip(comments) {
            table.decor_mut().set_prefix(comments);
        }
        key.fmt();
    }
}

impl Plan {
    /// The scene, with what `--set` has changed written into it.
    pub fn new(origin: Origin) -> Result<Self> {
        let mut plan = Self {
            text: origin.text.as_str().into(),
            folder: origin.folder,
            ..Self::default()
        };
        if !origin.overrides.is_empty() {
            let document = plan.open()?;
            for (key, result) in overridden_values(&origin.text, &origin.overrides)? {
                document.insert(&key, result.parse::<Value>().map_err(unreadable)?.into());
            }
            spell_out(document);
            plan.text = document.to_string().into();
            plan.close();
        }
        Ok(plan)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_open(&self) -> bool {
        self.document.is_some()
    }

    pub fn open(&mut self) -> Result<&mut DocumentMut> {
        let document = match self.document.take() {
            Some(document) => document,
            None => {
                let mut document = self.text.parse().map_err(unreadable)?;
                spell_out(&mut document);
                document
            }
        };
        Ok(self.document.insert(document))
    }

    pub fn is_ahead_of_text(&self) -> bool {
        self.written != self.edits
    }

    pub fn close(&mut self) {
        if let Some(document) = self.document.take().filter(|_| self.is_ahead_of_text()) {
            self.text = document.to_string().into();
            self.written = self.edits;
        }
    }

    /// The text, with each import's path from the root.
    pub fn with_whole_paths(&self) -> Result<String> {
        let mut copy = self.clone();
        if self.text.contains("import") {
            copy.open()?;
            for import in copy.tables_mut("import")?.iter_mut() {
                let path = self
                    .folder
                    .join(import["file"].as_str().unwrap_or_default());
                let whole = std::path::absolute(&path).unwrap_or(path);
                replace(&mut import["file"], whole.display().to_string().into());
            }
            copy.close();
        }
        Ok(copy.text.to_string())
    }

    pub fn load(&self, name: &str) -> Result<Loaded> {
        load_text_in(&self.folder, name, &self.text)
    }

    /// The `[[tables]]` of a kind.
    pub fn tables(&mut self, kind: &str) -> Result<&ArrayOfTables> {
        self.find(kind).map(|tables| &*tables)
    }

    pub fn tables_mut(&mut self, kind: &str) -> Result<&mut ArrayOfTables> {
        self.edits += 1;
        self.find(kind)
    }

    fn find(&mut self, kind: &str) -> Result<&mut ArrayOfTables> {
        debug_assert!(
            self.is_open(),
            "the stage opens it, and names its ids first"
        );
        let item = self.open()?.entry(kind).or_insert_with(toml_edit::array);
        let misshapen = || {
            error(
                ErrorKind::Invalid,
                format!("`{kind}` is not a list of tables"),
            )
        };
        item.as_array_of_tables_mut().ok_or_else(misshapen)
    }

    pub fn set_in_world(&mut self, key: &str, value: Value) -> Result<()> {
        let world = self.open()?.entry("world").or_insert_with(toml_edit::table);
        replace(&mut world[key], value);
        self.edits += 1;
        Ok(())
    }
}
