//! Scene files: from TOML to a simulation.

mod bodies;
mod document;
mod joints;
mod keys;
mod loader;
mod overrides;
mod setting;
mod shared_keys;
pub(crate) mod single;
mod tables;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use jostle_core::internal::{error, over_limit};
use jostle_core::{ErrorKind, Result, limits};

use crate::emitter;
use crate::input::{Loaded, Origin, Part};

use crate::simulation::Simulation;
use crate::text::Source;
use document::Document;
use keys::register;
use loader::Loader;
use tables::Scene;

/// A JSON Schema of the scene format.
pub fn schema() -> String {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Scene>();
    schema.insert("required".into(), vec!["version"].into());
    format!("{:#}", schema.as_value())
}

pub(crate) fn load(source: Source<'_>, folder: &Path, overrides: &[String]) -> Result<Loaded> {
    let document = Document { source, overrides };
    let scene = document.read_versioned()?;
    let fills = scene.fill.as_ref().map_or(0, Vec::len);
    if fills > limits::FILLS {
        let refusal = over_limit(
            "fills",
            fills,
            limits::FILLS,
            "import the balls from a CSV file",
        );
        return Err(document.locate(refusal, "fill", limits::FILLS));
    }
    let mut loaded = Loaded::default();
    apply_settings(&document, &scene, &mut loaded.simulation)?;
    Loader::new(document, &scene, &mut loaded).add_tables(folder)?;
    check_names(&document, &scene)?;
    let simulation = &mut loaded.simulation;
    for (index, emitter) in simulation.script.emitters.iter().enumerate() {
        let warning = emitter.warning(&simulation.world);
        simulation
            .warnings
            .extend(warning.map(|warning| format!("{}: emitter {index}: {warning}", source.name)));
    }
    if let Some((index, clash)) =
        emitter::first_clash(&simulation.script.emitters, &simulation.world)
    {
        simulation
            .warnings
            .push(format!("{}: emitter {index}: {clash}", source.name));
        loaded.hazard = Some(document.locate(clash, "emitter", index));
    }
    loaded.origin = Some(Origin {
        text: source.text.into(),
        folder: folder.into(),
        overrides: overrides.into(),
    });
    Ok(loaded)
}

/// Each key at the top of a scene that an override reaches into, with its whole new value as TOML.
pub fn overridden_values(text: &str, overrides: &[String]) -> Result<Vec<(String, String)>> {
    let source = Source {
        name: "scene",
        text,
    };
    let root = Document { source, overrides }.parse()?;
    let results = overrides
        .iter()
        .map(|text| overrides::result(root.get_ref(), text));
    Ok(results.flatten().collect())
}

/// Adds the tables of a piece of a scene to a simulation, and says what each made. An error leaves those before it.
pub fn extend(simulation: &mut Simulation, text: &str) -> Result<Vec<Part>> {
    let document = Document {
        source: Source { name: "new", text },
        overrides: &[],
    };
    let scene = document.read()?;
    apply_settings(&document, &scene, simulation)?;
    let mut loaded = Loaded {
        simulation: std::mem::take(simulation),
        ..Loaded::default()
    };
    let outcome = Loader::new(document, &scene, &mut loaded).add_tables(Path::new(""));
    *simulation = loaded.simulation;
    outcome.map(|()| loaded.parts)
}

/// Applies overrides to a snapshot, which has settings but no tables.
pub(crate) fn adjust(simulation: &mut Simulation, overrides: &[String]) -> Result<()> {
    const SETTINGS: [&str; 5] = ["world", "container", "view", "frames", "description"];
    let is_setting = |text: &&String| {
        SETTINGS.contains(&text.split(['.', '[', '=']).next().unwrap_or("").trim())
    };
    if let Some(text) = overrides.iter().find(|text| !is_setting(text)) {
        let message = format!(
            "--set {text}: in a snapshot only these can be set: {}",
            SETTINGS.join(", ")
        );
        return Err(error(ErrorKind::Invalid, message));
    }
    let document = Document {
        source: Source {
            name: "--set",
            text: "",
        },
        overrides,
    };
    apply_settings(&document, &document.read()?, simulation)
}

fn apply_settings(
    document: &Document<'_>,
    scene: &Scene,
    simulation: &mut Simulation,
) -> Result<()> {
    let script = &mut simulation.script;
    script.frames = scene.frames.map(|frames| frames.0).or(script.frames);
    script.description = scene
        .description
        .clone()
        .unwrap_or(std::mem::take(&mut script.description));
    let located = |table: &'static str| move |cause| document.locate(cause, table, 0);
    scene
        .view
        .iter()
        .try_for_each(|view| view.apply(&mut script.look))
        .map_err(located("view"))?;
    scene
        .world
        .iter()
        .try_for_each(|world| world.apply(&mut simulation.world))
        .map_err(located("world"))?;
    scene
        .container
        .iter()
        .try_for_each(|container| container.apply(&mut simulation.world))
        .map_err(located("container"))
}

/// The names that only `--set` uses have to be as unique as the others.
fn check_names(document: &Document<'_>, scene: &Scene) -> Result<()> {
    macro_rules! check {
        ($($kind:ident),*) => {$(
            let mut seen = BTreeMap::new();
            for (index, table) in scene.$kind.iter().flatten().enumerate() {
                register(&mut seen, &table.name, 0)
                    .map_err(|cause| document.locate(cause, stringify!($kind), index))?;
            }
        )*};
    }
    check!(
        force, import, polygon, link, rope, cloth, web, blob, fill, event
    );
    Ok(())
}
