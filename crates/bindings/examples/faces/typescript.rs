//! The calls in TypeScript.

use jostle_bindings::{Parameter, Signature};

use crate::{NOTICE, inside, is_whole, signatures};

const HEAD: &str = r#"import { Bridge } from "./bridge.js";
import type * as T from "./types.js";

export class Calls extends Bridge {"#;

fn in_camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_string();
    words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    })
}

fn taken(kind: &str) -> String {
    if let Some(item) = inside("Option", kind) {
        return format!("{} | null", taken(item));
    }
    match kind {
        "Point" => "T.Point",
        "Vec<Point>" => "T.Point[]",
        "Vec<BallId>" => "ArrayLike<number>",
        "&str" | "Color" | "GroupId" => "string",
        "&Keys" => "T.Region",
        "EventKind" => r#"T.Event["kind"]"#,
        _ => return returned(kind),
    }
    .into()
}

fn returned(kind: &str) -> String {
    if let Some(item) = inside("Option", kind) {
        return format!("{} | null", returned(item));
    } else if let Some(item) = inside("Vec", kind) {
        return format!("{}[]", returned(item));
    }
    match kind {
        "" => "void",
        "bool" => "boolean",
        "f32" | "f64" => "number",
        "String" => "string",
        "Point" => "T.Pair",
        "Floats" => "Float32Array",
        "Ids" | "Ids<2>" => "Float64Array",
        "(Ids<2>, Floats)" => "[Float64Array, Float32Array]",
        "Container" => "T.Region",
        "Substeps" | "SubstepCount" => r#"number | "auto""#,
        "Broadphase" => r#""grid" | "naive""#,
        _ if is_whole(kind) => "number",
        _ => return format!("T.{kind}"),
    }
    .into()
}

fn parameter(call: &Signature, parameter: &Parameter) -> String {
    let name = in_camel_case(parameter.name);
    match (parameter.default, inside("Option", parameter.kind)) {
        ("", Some(kind)) if call.role == "fn" => format!("{name}?: {}", taken(kind)),
        ("", _) => format!("{name}: {}", taken(parameter.kind)),
        (default, _) => format!("{name}: {} = {default}", taken(parameter.kind)),
    }
}

fn member(call: &Signature) -> String {
    let parameters: Vec<String> = call
        .parameters
        .iter()
        .map(|it| parameter(call, it))
        .collect();
    let parameters = parameters.join(", ");
    let argument = |it: &Parameter| format!(", {}", in_camel_case(it.name));
    let arguments: String = call.parameters.iter().map(argument).collect();
    let returns = returned(call.returns);
    let doc = format!("\n  /**{} */\n", call.doc);
    let head = match call.role {
        "set" => format!(
            "  set {}({parameters})",
            in_camel_case(&call.name["set_".len()..])
        ),
        "get" => format!("{doc}  get {}(): {returns}", in_camel_case(call.name)),
        _ => format!(
            "{doc}  {}({parameters}): {returns}",
            in_camel_case(call.name)
        ),
    };
    let verb = if call.returns.is_empty() {
        ""
    } else {
        "return "
    };
    format!(
        "{head} {{\n    {verb}this.call({:?}{arguments});\n  }}\n",
        call.name
    )
}

pub fn face() -> String {
    let members: String = signatures()
        .filter(|call| call.role != "inner")
        .map(member)
        .collect();
    format!("// {NOTICE}\n\n{HEAD}{members}}}\n")
}
