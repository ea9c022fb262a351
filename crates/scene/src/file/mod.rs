//! Scene files: from TOML to a simulation.

mod bodies;
mod document;
mod keys;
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

use crate::input::Loaded;

use crate::simulation::Simulation;
use crate::text::Source;
use document::Document;
use keys::register;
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
    let mut loaded = Loaded::default();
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
    // This order decides the ids, and so is part of the format.
    let simulation = &mut loaded.simulation;
    apply_settings(&document, &scene, simulation)?;
    each(&document, "group", &scene.group, |group| {
        group.add(simulation)
    })?;
    each(&document, "group", &scene.group, |group| {
        group.filter(simulation)
    })?;
    each(&document, "obstacle", &scene.obstacle, |obstacle| {
        obstacle.add(simulation)
    })?;
    each(&document, "force", &scene.force, |force| {
        force.add(simulation)
    })?;
    each(&document, "ball", &scene.ball, |ball| ball.add(simulation))?;
    for (index, import) in scene.import.iter().flatten().enumerate() {
        import.add(folder, &mut loaded, |cause| {
            document.locate(cause, "import", index)
        })?;
    }
    let simulation = &mut loaded.simulation;
    each(&document, "polygon", &scene.polygon, |polygon| {
        polygon.add(simulation)
    })?;
    each(&document, "link", &scene.link, |link| link.add(simulation))?;
    each(&document, "rope", &scene.rope, |rope| rope.add(simulation))?;
    each(&document, "cloth", &scene.cloth, |cloth| {
        cloth.add(simulation)
    })?;
    each(&document, "web", &scene.web, |web| web.add(simulation))?;
    each(&document, "blob", &scene.blob, |blob| blob.add(simulation))?;
    each(&document, "fill", &scene.fill, |fill| fill.add(simulation))?;
    each(&document, "emitter", &scene.emitter, |emitter| {
        emitter.add(simulation)
    })?;
    each(&document, "drain", &scene.drain, |drain| {
        drain.add(simulation)
    })?;
    each(&document, "event", &scene.event, |event| {
        event.add(simulation)
    })?;
    check_names(&document, &scene)?;
    for (index, emitter) in simulation.script.emitters.iter().enumerate() {
        let warning = emitter.warning(&simulation.world);
        simulation
            .warnings
            .extend(warning.map(|warning| format!("{}: emitter {index}: {warning}", source.name)));
    }
    Ok(loaded)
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

fn each<T>(
    document: &Document<'_>,
    kind: &str,
    tables: &Option<Vec<T>>,
    mut add: impl FnMut(&T) -> Result<()>,
) -> Result<()> {
    let mut numbered = tables.iter().flatten().enumerate();
    numbered.try_for_each(|(index, table)| {
        add(table).map_err(|cause| document.locate(cause, kind, index))
    })
}

/// The names that only `--set` uses have to be as unique as the others.
fn check_names(document: &Document<'_>, scene: &Scene) -> Result<()> {
    macro_rules! check {
        ($($kind:ident),*) => {$(
            let mut seen = BTreeMap::new();
            each(document, stringify!($kind), &scene.$kind, |table| register(&mut seen, &table.name, 0))?;
        )*};
    }
    check!(
        force, import, polygon, link, rope, cloth, web, blob, fill, event
    );
    Ok(())
}
