//! Putting a call that logs it after each `let`, each parameter, and each store to a `var`.

use std::collections::HashMap;

use naga::common::wgsl::TypeContext;
use naga::proc::TypeResolution;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    ArraySize, Block, Expression, Function, Handle, Literal, Module, Range, Span, Statement,
    TypeInner,
};

/// Of a longer array, only so many elements are logged.
const MAX_ELEMENTS: u32 = 16;

/// A WGSL function for each type that a shader names, which logs a value's scalars and vectors.
pub struct Loggers {
    pub wgsl: String,
    /// By the type's WGSL: the function's name, and what follows a value's name in each part's.
    by_type: HashMap<String, (String, Vec<String>)>,
}

impl Loggers {
    pub fn new(module: &Module, info: &ModuleInfo) -> Self {
        let plain = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries = module.entry_points.iter().enumerate();
        let entries = entries.map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
        let of_lets = plain.chain(entries).flat_map(|(function, info)| {
            function.named_expressions.keys().map(|&handle| info[handle].ty.clone())
        });
        let mut loggers = Self { wgsl: String::new(), by_type: HashMap::new() };
        for ty in of_lets.chain(module.types.iter().map(|(ty, _)| TypeResolution::Handle(ty))) {
            loggers.add(module, &ty);
        }
        loggers
    }

    fn add(&mut self, module: &Module, ty: &TypeResolution) {
        let (inner, spelt) = (ty.inner_with(&module.types), spelling(module, ty));
        let parts = parts(module, inner);
        if parts.is_empty()
            || !inner.is_constructible(&module.types)
            || self.by_type.contains_key(&spelt)
        {
            return;
        }
        let name = format!("tm_trace_type{}", self.by_type.len());
        let log = |(index, (path, count)): (usize, &(String, usize))| {
            let (float, zeros) =
                (["f32", "vec2f", "vec3f", "vec4f"][count - 1], ", 0.0".repeat(4 - count));
            format!("tm_trace_name(first + {index}u, vec4f({float}(value{path}){zeros})); ")
        };
        let body: String = parts.iter().enumerate().map(log).collect();
        self.wgsl += &format!("fn {name}(first: u32, value: {spelt}) {{ {body}}}\n");
        self.by_type.insert(spelt, (name, parts.into_iter().map(|(path, _)| path).collect()));
    }
}

fn spelling(module: &Module, ty: &TypeResolution) -> String {
    module.to_ctx().type_resolution_to_string(ty)
}

/// The way to each scalar and vector in a value, and its number of components.
fn parts(module: &Module, ty: &TypeInner) -> Vec<(String, usize)> {
    let within = |step: String, ty| {
        let inner = parts(module, &module.types[ty].inner).into_iter();
        inner.map(move |(path, count)| (format!("{step}{path}"), count))
    };
    match *ty {
        TypeInner::Scalar(_) => vec![(String::new(), 1)],
        TypeInner::Vector { size, .. } => vec![(String::new(), size as usize)],
        TypeInner::Matrix { columns, rows, .. } => {
            (0..columns as usize).map(|column| (format!("[{column}]"), rows as usize)).collect()
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            let indices = 0..length.get().min(MAX_ELEMENTS);
            indices.flat_map(|index| within(format!("[{index}]"), base)).collect()
        }
        TypeInner::Struct { ref members, .. } => members
            .iter()
            .flat_map(|each| within(format!(".{}", each.name.as_deref().unwrap_or("_")), each.ty))
            .collect(),
        _ => Vec::new(),
    }
}

/// Adds the calls to the functions of one module.
pub struct Calls<'a> {
    pub module: &'a Module,
    pub loggers: &'a Loggers,
    /// The user's file. `module` has the same text at its start, so spans there agree.
    pub file: &'a texmath_wgsl::Parsed,
    /// For a picture: the one name that is wanted. It has the number 0.
    pub only: Option<&'a str>,
    /// What each number stands for, such as `ray.origin (line 12)`.
    pub names: Vec<String>,
}

impl Calls<'_> {
    /// A copy of `function` that logs its values.
    pub fn add_to(&mut self, function: &Function, info: &FunctionInfo) -> Function {
        let (mut copy, mut body) = (function.clone(), Block::new());
        for &handle in function.named_expressions.keys() {
            if function.expressions[handle].needs_pre_emit() {
                self.log_let(
                    &mut copy,
                    info,
                    handle,
                    function.expressions.get_span(handle),
                    &mut body,
                );
            }
        }
        for (handle, expression) in function.expressions.iter() {
            if let &Expression::LocalVariable(local) = expression
                && function.local_variables[local].init.is_some()
            {
                self.log_var(
                    &mut copy,
                    handle,
                    function.local_variables.get_span(local),
                    &mut body,
                );
            }
        }
        body.extend_block(self.block(&mut copy, info, &function.body));
        Function { body, ..copy }
    }

    fn block(&mut self, function: &mut Function, info: &FunctionInfo, block: &Block) -> Block {
        let mut new = Block::with_capacity(block.len());
        for (statement, &span) in block.span_iter() {
            let mut copy = statement.clone();
            for inner in blocks(&mut copy) {
                *inner = self.block(function, info, inner);
            }
            new.push(copy, span);
            match *statement {
                Statement::Emit(ref range) => range.clone().for_each(|handle| {
                    self.log_let(
                        function,
                        info,
                        handle,
                        function.expressions.get_span(handle),
                        &mut new,
                    );
                }),
                Statement::Call { result: Some(result), .. } => {
                    self.log_let(function, info, result, span, &mut new);
                }
                Statement::Store { pointer, .. } => self.log_var(function, pointer, span, &mut new),
                _ => {}
            }
        }
        new
    }

    fn log_let(
        &mut self,
        function: &mut Function,
        info: &FunctionInfo,
        value: Handle<Expression>,
        span: Span,
        block: &mut Block,
    ) {
        if let Some(name) = function.named_expressions.get(&value)
            && let Some(call) = self.call(name, &info[value].ty, span)
        {
            push_call(function, call, value, block);
        }
    }

    /// Logs all of the variable that `pointer` leads into.
    fn log_var(
        &mut self,
        function: &mut Function,
        mut pointer: Handle<Expression>,
        span: Span,
        block: &mut Block,
    ) {
        let (name, ty) = loop {
            match function.expressions[pointer] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                    pointer = base
                }
                Expression::LocalVariable(local) => {
                    break (
                        &function.local_variables[local].name,
                        function.local_variables[local].ty,
                    );
                }
                Expression::GlobalVariable(global) => {
                    let global = &self.module.global_variables[global];
                    break (&global.name, global.ty);
                }
                _ => return,
            }
        };
        if let Some(call) =
            name.as_ref().and_then(|name| self.call(name, &TypeResolution::Handle(ty), span))
        {
            let value = function.expressions.append(Expression::Load { pointer }, Span::UNDEFINED);
            block.push(Statement::Emit(Range::new_from_bounds(value, value)), Span::UNDEFINED);
            push_call(function, call, value, block);
        }
    }

    /// The function that logs a value, and the number of its first part, if it is the user's and wanted.
    fn call(
        &mut self,
        name: &str,
        ty: &TypeResolution,
        span: Span,
    ) -> Option<(Handle<Function>, u32)> {
        let line = self.file.line(span)?;
        let (logger, paths) = self.loggers.by_type.get(&spelling(self.module, ty))?;
        let logger = self.module.functions.fetch_if(|each| each.name.as_ref() == Some(logger))?;
        if let Some(only) = self.only {
            return (name == only && *paths == [""]).then_some((logger, 0));
        }
        let first = self.names.len() as u32;
        self.names.extend(paths.iter().map(|path| format!("{name}{path} (line {line})")));
        Some((logger, first))
    }
}

fn push_call(
    within: &mut Function,
    (function, first): (Handle<Function>, u32),
    value: Handle<Expression>,
    block: &mut Block,
) {
    let first =
        within.expressions.append(Expression::Literal(Literal::U32(first)), Span::UNDEFINED);
    block.push(
        Statement::Call { function, arguments: vec![first, value], result: None },
        Span::UNDEFINED,
    );
}

/// The blocks directly inside a statement.
pub fn blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}
