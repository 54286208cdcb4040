//! The traced build of a user's WGSL file, which names nothing itself.
//!
//! What can be said in WGSL is added as text: the log, a function for each type, and new entry points.
//! The calls are then added in naga's IR, where each value's name and type are known.

mod calls;
mod entry_points;

use std::collections::HashMap;

use naga::valid::ModuleInfo;
use naga::{Arena, Block, Expression, Function, Handle, Module, ResourceBinding, Span, Statement};
use texmath_wgsl::Parsed;

use self::calls::{Calls, Loggers, blocks};
use self::entry_points::INNER;
pub use self::entry_points::OUTER as ENTRY_POINTS;
use super::log;
use crate::GpuError;

/// The bindings of the request and the log, in group 0: the last two that every device has.
pub const BINDINGS: [u32; 2] = [998, 999];

/// A traced module, and what the numbers of its values stand for.
/// With a name to draw, it marks `only` that, as number 0.
pub fn build(
    file: &assets::material::wgsl::Module,
    only: Option<&str>,
    has_masks: bool,
) -> Result<(Module, Vec<String>), GpuError> {
    let own = &*file.parsed;
    let loggers = Loggers::new(&own.module, &own.info);
    let stages = stages(&own.module, file).map(|index| &own.module.entry_points[index].function);
    let outer = entry_points::wgsl(&own.module, stages, has_masks);

    let library = [own.library(), &log::wgsl(), &loggers.wgsl, &outer].join("\n");
    let Parsed { mut module, info, .. } =
        Parsed::new(&own.path, own.text(), &library).map_err(GpuError::device)?;
    let mut calls =
        Calls { module: &module, loggers: &loggers, file: own, only, names: Vec::new() };
    let (functions, outer_calls) = rearrange(&mut calls, &info, file);
    let names = calls.names;
    module.functions = functions;
    module.entry_points.retain(|entry| ENTRY_POINTS.contains(&&*entry.name));
    module.entry_points.iter_mut().for_each(|entry| redirect(&mut entry.function, &outer_calls));
    for (name, binding) in ["tm_trace_request", "tm_trace_log"].into_iter().zip(BINDINGS) {
        let globals = module.global_variables.iter_mut().map(|(_, global)| global);
        for global in globals.filter(|global| global.name.as_deref() == Some(name)) {
            global.binding = Some(ResourceBinding { group: 0, binding });
        }
    }
    Ok((module, names))
}

/// How many values a traced module logs, once all its calls are inlined.
pub fn inlined_logs(module: &Module) -> u64 {
    fn within(block: &mut Block, counts: &[u64]) -> u64 {
        let of_statement = |statement: &mut Statement| match statement {
            Statement::Call { function, .. } => counts[function.index()],
            _ => blocks(statement)
                .into_iter()
                .map(|inner| within(inner, counts))
                .fold(0, u64::saturating_add),
        };
        block.iter_mut().map(of_statement).fold(0, u64::saturating_add)
    }
    let mut counts = Vec::new();
    for (_, function) in module.functions.iter() {
        let is_log = function.name.as_deref() == Some("tm_trace_name");
        counts.push(if is_log { 1 } else { within(&mut function.body.clone(), &counts) });
    }
    // The fragment stage is the last.
    counts.last().copied().unwrap_or(0)
}

/// The indices of the file's two entry points.
fn stages(module: &Module, file: &assets::material::wgsl::Module) -> [usize; 2] {
    file.entry_points.each_ref().map(|name| {
        let index = module.entry_points.iter().position(|entry| entry.name == *name);
        index.expect("the scene was loaded with these")
    })
}

/// Where each function has gone.
type Moves = HashMap<Handle<Function>, Handle<Function>>;

/// The module's functions, each after those that it calls, and where the new entry points find theirs.
///
/// The user's are there twice, since the vertex stage may share some with the fragment stage and
/// may not write to a buffer. Their entry points become plain functions.
fn rearrange(
    calls: &mut Calls,
    info: &ModuleInfo,
    file: &assets::material::wgsl::Module,
) -> (Arena<Function>, Moves) {
    let (module, mut functions) = (calls.module, Arena::new());
    let mut add = |mut function: Function, handle, moves: &mut Moves| {
        redirect(&mut function, moves);
        function.arguments.iter_mut().for_each(|argument| argument.binding = None);
        function.result.iter_mut().for_each(|result| result.binding = None);
        moves.insert(handle, functions.append(function, Span::UNDEFINED));
    };
    let is_ours = |function: &Function| {
        function.name.as_ref().is_some_and(|name| name.starts_with("tm_trace_"))
    };
    let (ours, theirs): (Vec<_>, Vec<_>) =
        module.functions.iter().partition(|each| is_ours(each.1));

    let mut plain = Moves::new();
    for &(handle, function) in ours.iter().chain(&theirs) {
        add(function.clone(), handle, &mut plain);
    }
    let mut logging = plain.clone();
    for (handle, function) in theirs {
        add(calls.add_to(function, &info[handle]), handle, &mut logging);
    }
    let [vertex, fragment] = stages(module, file);
    let [for_vertex, for_fragment] = INNER.map(|name| {
        module.functions.fetch_if(|each| each.name.as_deref() == Some(name)).expect("it was added")
    });
    add(module.entry_points[vertex].function.clone(), for_vertex, &mut plain);
    let traced =
        calls.add_to(&module.entry_points[fragment].function, info.get_entry_point(fragment));
    add(traced, for_fragment, &mut logging);
    plain.insert(for_fragment, logging[&for_fragment]);
    (functions, plain)
}

fn redirect(function: &mut Function, moves: &Moves) {
    fn within(block: &mut Block, moves: &Moves) {
        for statement in block.iter_mut() {
            if let Statement::Call { function, .. } = statement {
                *function = moves[function];
            }
            blocks(statement).into_iter().for_each(|inner| within(inner, moves));
        }
    }
    within(&mut function.body, moves);
    for (_, expression) in function.expressions.iter_mut() {
        if let Expression::CallResult(callee) = expression {
            *callee = moves[callee];
        }
    }
}
