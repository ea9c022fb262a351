//! Does what the `wasm-bindgen` command does, in the version that the crate uses, and makes the module smaller.
//! Usage: `jostle-glue MODULE FOLDER`.

mod order;
mod panics;

use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the module, and the folder to write to".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("native").web(true)?;
    glue.typescript(true);
    let mut output = glue.generate_output()?;
    panics::trap_at_once(output.wasm_mut());
    output.emit(folder)?;
    let path = Path::new(folder).join("native_bg.wasm");
    Ok(fs::write(&path, order::by_name(&fs::read(&path)?)?)?)
}
