//! In WebAssembly a panic writes its message to nowhere, and then traps. Leaving the message out makes the download smaller.

use std::collections::HashSet;

use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionId, Module};

/// Parts of the names of the standard library's functions that panic or abort.
const PANICS: [&str; 4] = ["panic", "_fail", "handle_error", "handle_alloc_error"];

struct Trimmer(HashSet<FunctionId>);

impl VisitorMut for Trimmer {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        let [.., (Instr::Call(call), _), (Instr::Unreachable(_), _)] = &block.instrs[..] else {
            return;
        };
        if self.0.contains(&call.func) {
            let end = block.instrs.len() - 1;
            let is_argument = |(instruction, _): &&(Instr, _)| {
                instruction.is_const() || instruction.is_local_get()
            };
            let arguments = block.instrs[..end - 1]
                .iter()
                .rev()
                .take_while(is_argument)
                .count();
            block.instrs.drain(end - 1 - arguments..end);
        }
    }
}

pub fn trap_at_once(module: &mut Module) {
    let is_panic = |name: &String| PANICS.iter().any(|part| name.contains(part));
    let panics = module
        .funcs
        .iter()
        .filter(|function| function.name.as_ref().is_some_and(is_panic));
    let mut trimmer = Trimmer(panics.map(|function| function.id()).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut trimmer, function, function.entry_block());
    }
    walrus::passes::gc::run(module);
}
