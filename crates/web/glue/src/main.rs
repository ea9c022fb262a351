//! Does what the `wasm-bindgen` command does, in the version that the crate uses. Usage: `jostle-glue MODULE FOLDER`.

mod panics;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the module, and the folder to write to".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("native").web(true)?;
    glue.typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true);
    let mut output = glue.generate_output()?;
    panics::trap_at_once(output.wasm_mut());
    Ok(output.emit(folder)?)
}
