//! The calls in Python.

use jostle_bindings::{Parameter, Signature};

use crate::{NOTICE, event_kinds, has_setter, inside, is_whole, signatures};

const HEAD: &str = r#"# mypy: disable-error-code="no-any-return"

from collections.abc import Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _records as records
from ._bridge import Bridge, Reading, Setting
from ._records import Floats, Ids, Point


class Calls(Bridge):
    __slots__ = ()

"#;

fn taken(kind: &str) -> String {
    if let Some(item) = inside("Option", kind) {
        return format!("{} | None", taken(item));
    }
    match kind {
        "Point" | "Vec<Point>" => "ArrayLike".into(),
        "Vec<BallId>" => "Iterable[int]".into(),
        "&str" | "Color" | "GroupId" => "str".into(),
        "EventKind" => format!("Literal[{}]", event_kinds(", ")),
        _ => returned(kind),
    }
}

fn returned(kind: &str) -> String {
    if let Some(item) = inside("Option", kind) {
        return format!("{} | None", returned(item));
    } else if let Some(item) = inside("Vec", kind) {
        return match inside("Vec", item) {
            Some(inner) => format!("list[tuple[{}, ...]]", returned(inner)),
            None => format!("list[{}]", returned(item)),
        };
    }
    match kind {
        "" => "None",
        "f32" | "f64" => "float",
        "String" => "str",
        "bool" | "Point" | "Ids" | "Floats" => kind,
        "Ids<2>" => "Ids",
        "(Ids<2>, Floats)" => "tuple[Ids, Floats]",
        "Container" => "dict[str, Any]",
        "Substeps" => r#"int | Literal["auto"]"#,
        "Broadphase" => r#"Literal["grid", "naive"]"#,
        _ if is_whole(kind) => "int",
        _ => return format!("records.{kind}"),
    }
    .into()
}

fn parameter(parameter: &Parameter) -> String {
    let default = match parameter.default {
        "" if parameter.kind.starts_with("Option") => " = None".into(),
        "" => String::new(),
        "true" => " = True".into(),
        value => format!(" = {}", value.replace('[', "(").replace(']', ")")),
    };
    format!(", {}: {}{default}", parameter.name, taken(parameter.kind))
}

fn method(call: &Signature) -> String {
    let Signature { name, doc, .. } = call;
    let parameters: String = call.parameters.iter().map(parameter).collect();
    let arguments: String = call
        .parameters
        .iter()
        .map(|it| format!(", {}", it.name))
        .collect();
    let verb = if call.returns.is_empty() {
        ""
    } else {
        "return "
    };
    let returns = returned(call.returns);
    let mut head = format!("    def {name}(self{parameters}) -> {returns}:");
    // As the formatter has it.
    if head.len() > 120 {
        head = format!("    def {name}(\n        self{parameters}\n    ) -> {returns}:");
    }
    let doc = doc.trim();
    format!(
        "\n{head}\n        \"\"\"{doc}\"\"\"\n        {verb}self._native.call({name:?}{arguments})\n"
    )
}

fn attribute(call: &Signature) -> String {
    let class = if has_setter(call) {
        "Setting"
    } else {
        "Reading"
    };
    let doc = call.doc.trim();
    let quote = if doc.contains('"') { '\'' } else { '"' };
    format!(
        "    {} = {class}[{}]({quote}{doc}{quote})\n",
        call.name,
        returned(call.returns)
    )
}

pub fn face() -> String {
    let attributes: String = signatures()
        .filter(|call| call.role == "get")
        .map(attribute)
        .collect();
    let methods: String = signatures()
        .filter(|call| call.role == "fn")
        .map(method)
        .collect();
    format!("\"\"\"{NOTICE}\"\"\"\n\n{HEAD}{attributes}{methods}")
}
