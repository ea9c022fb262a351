//! Puts a module's functions in order of name, and then drops the names. Like functions end up side by side, which makes the
//! download 5% smaller.

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload,
};

struct Sorter {
    /// The functions that are imported come first, and stay.
    imported: usize,
    /// The old place of each other function among those, and the new.
    old_places: Vec<usize>,
    new_places: Vec<usize>,
}

impl Reencode for Sorter {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        let place = (index as usize).checked_sub(self.imported);
        Ok(place.map_or(index, |place| {
            (self.imported + self.new_places[place]) as u32
        }))
    }

    fn parse_function_section(
        &mut self,
        sorted: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &place in &self.old_places {
            sorted.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        sorted: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for place in self.old_places.clone() {
            self.parse_function_body(sorted, bodies[place].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// The name of each function, and how many are imported. It imports nothing else.
fn read_names(wasm: &[u8]) -> Result<(Vec<&str>, usize), Error> {
    let (mut names, mut imported) = (Vec::new(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => imported = imports.count() as usize,
            Payload::FunctionSection(own) => names.resize(imported + own.count() as usize, ""),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(parts) = section.as_known() else {
                    continue;
                };
                for part in parts {
                    if let Name::Function(namings) = part? {
                        for naming in namings.into_iter().flatten() {
                            names[naming.index as usize] = naming.name;
                        }
                    }
                }
            }
            _ => {}
        }
    }
    Ok((names, imported))
}

pub fn by_name(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let (names, imported) = read_names(wasm)?;
    let mut old_places: Vec<usize> = (0..names.len() - imported).collect();
    let mut new_places = old_places.clone();
    old_places.sort_by_key(|&place| names[imported + place]);
    new_places.sort_by_key(|&place| old_places[place]);
    let mut sorter = Sorter {
        imported,
        old_places,
        new_places,
    };
    let mut module = Module::new();
    sorter.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}
