//! From text to the code of a compute stage.

use std::sync::Arc;

use naga::ShaderStage;
use texmath_wgsl::{Error, Parsed};

use crate::Bindings;
use crate::bindings::{Bound, constants};
use crate::entry_point::entry_point;
use crate::ir::{Code, Purpose};
use crate::lower::{Interface, lower};
use crate::run::{Dispatch, Stage};

/// The most invocations in a workgroup.
const MAX_INVOCATIONS: u64 = 1024;
/// The most workgroups on one axis of a dispatch, as in WebGPU.
const MAX_WORKGROUPS: u32 = 65_535;

/// A compute stage, ready to be dispatched. Clones share their code.
#[derive(Clone)]
pub struct ComputeShader {
    file: Arc<Parsed>,
    /// That of the entry point's first statement.
    line: u32,
    interface: Arc<Interface>,
    code: Arc<Code>,
    workgroup_size: [u32; 3],
}

impl ComputeShader {
    /// Parses, validates and lowers one entry point of `text`. `path` is what messages call it.
    pub fn new(path: &str, text: &str, entry_point: &str) -> Result<Self, Error> {
        Self::from_parsed(Parsed::new(path, text, "")?.into(), entry_point, &[])
    }

    /// Lowers the entry point of this `name`. `overrides` go by name, or by `@id` for one that has it.
    pub fn from_parsed(
        file: Arc<Parsed>,
        name: &str,
        overrides: &[(String, f64)],
    ) -> Result<Self, Error> {
        let stage = entry_point(&file, ShaderStage::Compute, name, overrides)?;
        let naga::EntryPoint { workgroup_size, ref function, .. } =
            stage.module.entry_points[stage.entry_point];
        let line = function.body.span_iter().find_map(|(_, &span)| file.line(span)).unwrap_or(1);
        let invocations = workgroup_size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        if invocations > MAX_INVOCATIONS {
            let what = format_args!("a workgroup of more than {MAX_INVOCATIONS} invocations");
            return Err(file.unsupported(line, what));
        }
        let mut interface = Interface::default();
        interface.add_resources(&file, &stage)?;
        let (lowered, _) = lower(&file, &stage, &interface, Purpose::Render)?;
        let code = Code::new(lowered, Purpose::Render).into();
        Ok(Self { file, line, interface: interface.into(), code, workgroup_size })
    }

    /// Its `@workgroup_size`, with overrides filled in.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.workgroup_size
    }

    /// A dispatch of so many `workgroups`, and the memory of each [storage](crate::ir::Space::Storage).
    #[doc(hidden)]
    pub fn bind<'a>(
        &self,
        bindings: &'a mut Bindings,
        workgroups: [u32; 3],
        step_limit: usize,
    ) -> Result<(Dispatch<'a>, Vec<&'a mut [u8]>), Error> {
        let Self { file, interface, code, .. } = self;
        if workgroups.iter().any(|&count| count > MAX_WORKGROUPS) {
            let what =
                format_args!("a dispatch of more than {MAX_WORKGROUPS} workgroups on an axis");
            return Err(file.unsupported(self.line, what));
        }
        let Bound { mut resources, storage } =
            bindings.lend(file, &interface.resources, &interface.storage)?;
        let (storage, sizes): (_, Vec<_>) = storage.into_iter().unzip();
        resources.push(constants(workgroups, sizes));
        let stage = Stage::of_file(file.clone(), code.clone(), resources.into(), step_limit);
        Ok((Dispatch::new(stage, self.workgroup_size, workgroups), storage))
    }
}
