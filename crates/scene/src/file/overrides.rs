//! `KEY=VALUE` edits to a parsed scene.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use crate::text::suggestion;

/// Applies one override, and gives all that it adds this span, so that later errors can be traced to it.
pub(super) fn apply<'i>(
    root: &mut DeValue<'i>,
    text: &'i str,
    span: Range<usize>,
) -> Result<(), String> {
    const DEEPEST: usize = 8;
    let (key, value) = text
        .split_once('=')
        .ok_or("write it as KEY=VALUE, like world.friction=0.3")?;
    let path = split_path(key);
    if path.is_empty() || path.len() > DEEPEST {
        return Err("name a value before the `=`, like world.friction or fill.0.radius".into());
    }
    // A shell eats quotes, so whatever is not a TOML value is taken as a string.
    let value = match DeValue::parse(value.trim()) {
        Ok(value) => value.into_inner(),
        Err(cause) if value.trim().starts_with(['[', '{']) => return Err(cause.message().into()),
        Err(_) => DeValue::String(value.trim().into()),
    };
    *descend(root, &path, &span, "the scene")? = respanned(value, &span);
    Ok(())
}

/// The key at the top of the scene that an override has reached into, and its value as TOML.
pub(super) fn result(root: &DeValue<'_>, text: &str) -> Option<(String, String)> {
    let key = *split_path(text.split('=').next()?).first()?;
    Some((key.into(), inline(root.get(key)?.get_ref())))
}

fn inline(value: &DeValue<'_>) -> String {
    let joined = |items: Vec<String>| items.join(", ");
    match value {
        DeValue::String(text) => serde_json::Value::from(&**text).to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| inline(item.get_ref()));
            format!("[{}]", joined(items.collect()))
        }
        DeValue::Table(table) => {
            let pairs = table
                .iter()
                .map(|(key, value)| format!("{} = {}", key.get_ref(), inline(value.get_ref())));
            format!("{{ {} }}", joined(pairs.collect()))
        }
    }
}

/// `a.b`, `a[0].b`, `a."b.c"` and `a["b"]` all give their parts.
fn split_path(key: &str) -> Vec<&str> {
    let parts = key
        .split(['"', '\''])
        .enumerate()
        .flat_map(|(index, part)| match index % 2 {
            0 => part.split(['.', '[', ']']).map(str::trim).collect(),
            _ => vec![part],
        });
    parts.filter(|part| !part.is_empty()).collect()
}

fn descend<'v, 'i>(
    value: &'v mut DeValue<'i>,
    path: &[&'i str],
    span: &Range<usize>,
    parent: &str,
) -> Result<&'v mut Spanned<DeValue<'i>>, String> {
    let (child, rest) = match value {
        DeValue::Table(table) => {
            let blank = || Spanned::new(span.clone(), DeValue::Table(DeTable::new()));
            (
                table
                    .entry(Spanned::new(span.clone(), path[0].into()))
                    .or_insert_with(blank),
                &path[1..],
            )
        }
        DeValue::Array(items) => match pick(items, path[0], parent) {
            Ok(index) => (&mut items.as_mut()[index], &path[1..]),
            // The only table of its kind needs no number.
            Err(_)
                if items.len() == 1
                    && items[0].get_ref().is_table()
                    && path[0].parse::<usize>().is_err() =>
            {
                return descend(items.as_mut()[0].get_mut(), path, span, parent);
            }
            Err(message) => return Err(message),
        },
        other => {
            return Err(format!(
                "`{parent}` is a {}, and has no `{}` in it",
                other.type_str(),
                path[0]
            ));
        }
    };
    if rest.is_empty() {
        Ok(child)
    } else {
        descend(child.get_mut(), rest, span, path[0])
    }
}

fn pick(items: &DeArray<'_>, part: &str, parent: &str) -> Result<usize, String> {
    let names = || {
        items.iter().map(|item| {
            item.get_ref()
                .get("name")
                .and_then(|name| name.get_ref().as_str())
        })
    };
    let numbered = part.parse().ok().filter(|&index| index < items.len());
    numbered
        .or_else(|| names().position(|name| name == Some(part)))
        .ok_or_else(|| {
            let remedy = suggestion(part, names().flatten())
                .unwrap_or_else(|| "pick one by its `name`, or its number from 0".into());
            format!(
                "`{parent}` has {} entries, and `{part}` is none of them; {remedy}",
                items.len()
            )
        })
}

fn respanned<'i>(value: DeValue<'i>, span: &Range<usize>) -> Spanned<DeValue<'i>> {
    let inner = |value: Spanned<DeValue<'i>>| respanned(value.into_inner(), span);
    let value = match value {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => DeValue::Table(
            table
                .into_iter()
                .map(|(key, value)| (Spanned::new(span.clone(), key.into_inner()), inner(value)))
                .collect(),
        ),
        plain => plain,
    };
    Spanned::new(span.clone(), value)
}
