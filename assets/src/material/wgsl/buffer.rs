//! Laying out the values of a scene file, and those of the scene itself, as a shader's types have them.

use std::borrow::Cow;

use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Scalar, Type, TypeInner};
use texmath::glam::{Mat4, Vec4};
use toml::Value;

use super::names::require_declared;
use crate::error::{LoadError, require, unknown_name};
use crate::{Draw, DrawList};

/// WebGPU's least limit on a storage buffer.
const MAX_BYTES: usize = 128 << 20;

/// The contents of a uniform or a storage buffer.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    fixed: Vec<u8>,
    /// What changes: its byte offset, and how many columns and rows of it are taken.
    supplied: Vec<(usize, &'static SceneUniform, [usize; 2])>,
}

/// A value that the scene supplies.
#[derive(Debug)]
struct SceneUniform {
    name: &'static str,
    /// The columns and rows of the types that it fits.
    shapes: &'static [[usize; 2]],
    /// In the first columns and rows.
    value: fn(&DrawList, &Draw) -> Mat4,
}

const MATRIX: &[[usize; 2]] = &[[4, 4]];

/// Those whose name ends in `_object` differ for each instance.
const SCENE_UNIFORMS: [SceneUniform; 10] = [
    SceneUniform {
        name: "time",
        shapes: &[[1, 1]],
        value: |list, _| column(Vec4::splat(list.seconds as f32)),
    },
    SceneUniform {
        name: "resolution",
        shapes: &[[1, 2]],
        value: |list, _| column(list.size.as_vec2().extend(0.0).extend(0.0)),
    },
    SceneUniform {
        name: "eye",
        shapes: &[[1, 3], [1, 4]],
        value: |list, draw| column(list.views[draw.view].eye.extend(1.0)),
    },
    SceneUniform { name: "clip_from_world", shapes: MATRIX, value: clip_from_world },
    SceneUniform {
        name: "world_from_clip",
        shapes: MATRIX,
        value: |list, draw| inverse(clip_from_world(list, draw)),
    },
    SceneUniform {
        name: "view_from_world",
        shapes: MATRIX,
        value: |list, draw| list.views[draw.view].view_from_world,
    },
    SceneUniform {
        name: "clip_from_view",
        shapes: MATRIX,
        value: |list, draw| {
            clip_from_world(list, draw) * inverse(list.views[draw.view].view_from_world)
        },
    },
    SceneUniform { name: "world_from_object", shapes: MATRIX, value: world_from_object },
    SceneUniform {
        name: "clip_from_object",
        shapes: MATRIX,
        value: |list, draw| clip_from_world(list, draw) * world_from_object(list, draw),
    },
    SceneUniform {
        name: "normal_from_object",
        shapes: &[[3, 3], [4, 4]],
        value: |list, draw| {
            let [x, y, z] = list.instances[draw.instances.start as usize]
                .normal_columns
                .map(|each| each.with_w(0.0));
            Mat4::from_cols(x, y, z, Vec4::W)
        },
    },
];

fn column(first: Vec4) -> Mat4 {
    Mat4 { x_axis: first, ..Mat4::ZERO }
}

fn inverse(matrix: Mat4) -> Mat4 {
    matrix.as_dmat4().inverse().as_mat4()
}

fn clip_from_world(list: &DrawList, draw: &Draw) -> Mat4 {
    list.views[draw.view].clip_from_world
}

fn world_from_object(list: &DrawList, draw: &Draw) -> Mat4 {
    list.instances[draw.instances.start as usize].world_from_object
}

impl Buffer {
    /// Its bytes for one `draw` of `list`.
    pub fn bytes(&self, list: &DrawList, draw: &Draw) -> Cow<'_, [u8]> {
        let mut bytes = Cow::Borrowed(&self.fixed[..]);
        for &(offset, supply, [columns, rows]) in &self.supplied {
            let value = (supply.value)(list, draw).to_cols_array_2d();
            for (place, column) in bytes.to_mut()[offset..].chunks_mut(16).zip(&value[..columns]) {
                place[..4 * rows].copy_from_slice(bytemuck::cast_slice(&column[..rows]));
            }
        }
        bytes
    }

    /// Whether its bytes are the same for every draw and time.
    pub fn is_fixed(&self) -> bool {
        self.supplied.is_empty()
    }

    pub(crate) fn is_per_object(&self) -> bool {
        self.supplied.iter().any(|(_, supply, _)| supply.name.ends_with("_object"))
    }

    /// The variable called `name`, with the `value` that the material gives it.
    pub(crate) fn new(
        module: &naga::Module,
        name: &str,
        ty: Handle<Type>,
        value: Option<&Value>,
    ) -> Result<Self, LoadError> {
        let mut writer = Writer { module, buffer: Self::default() };
        writer.grow(module.types[ty].inner.size(module.to_ctx()) as usize)?;
        writer.named(0, name, ty, value)?;
        Ok(writer.buffer)
    }
}

struct Writer<'a> {
    module: &'a naga::Module,
    buffer: Buffer,
}

impl Writer<'_> {
    fn grow(&mut self, size: usize) -> Result<(), LoadError> {
        require(size <= MAX_BYTES, "", format_args!("at most {MAX_BYTES} bytes"))?;
        self.buffer.fixed.resize(size.max(self.buffer.fixed.len()), 0);
        Ok(())
    }

    /// A variable or a member. With no value, it has the scene's of its name; padding is zero.
    fn named(
        &mut self,
        offset: usize,
        name: &str,
        ty: Handle<Type>,
        value: Option<&Value>,
    ) -> Result<(), LoadError> {
        let inner = &self.module.types[ty].inner;
        let written = match (value, inner) {
            (Some(value), _) => self.write(offset, inner, value),
            (None, TypeInner::Struct { .. }) => {
                self.write(offset, inner, &toml::Table::new().into())
            }
            (None, _)
                if name.starts_with('_')
                    || name.trim_end_matches(char::is_numeric).trim_end_matches("ding")
                        == "pad" =>
            {
                Ok(())
            }
            (None, _) if SCENE_UNIFORMS.iter().any(|supply| supply.name == name) => {
                self.supply(offset, inner, name)
            }
            (None, _) => {
                let ty = self.module.to_ctx().type_to_string(ty);
                let message = format!(
                    "the shader needs a value for this `{ty}`. Set it to one that a scene supplies ({}), or to your own",
                    supplied_names().join(", ")
                );
                Err(LoadError { example: example(inner), ..LoadError::new("", message) })
            }
        };
        written.map_err(|problem| problem.inside(&[name]))
    }

    fn supply(&mut self, offset: usize, ty: &TypeInner, name: &str) -> Result<(), LoadError> {
        let Some(supply) = SCENE_UNIFORMS.iter().find(|supply| supply.name == name) else {
            return Err(unknown_name(
                "",
                "the values that a scene supplies",
                name,
                supplied_names(),
            ));
        };
        let shape = match *ty {
            TypeInner::Scalar(Scalar::F32) => [1, 1],
            TypeInner::Vector { size, scalar: Scalar::F32 } => [1, size as usize],
            TypeInner::Matrix { columns, rows, scalar: Scalar::F32 } => {
                [columns as usize, rows as usize]
            }
            _ => [0, 0],
        };
        if !supply.shapes.contains(&shape) {
            let wanted = match supply.shapes[0] {
                [1, 1] => "f32".to_owned(),
                [1, rows] => format!("vec{rows}f"),
                [columns, rows] => format!("mat{columns}x{rows}f"),
            };
            return Err(LoadError::new(
                "",
                format_args!(
                    "the scene's `{name}` is a `{wanted}`, and the shader's is not. Declare it so, or give it a value at this key"
                ),
            ));
        }
        self.buffer.supplied.push((offset, supply, shape));
        Ok(())
    }

    fn write(&mut self, offset: usize, ty: &TypeInner, value: &Value) -> Result<(), LoadError> {
        let (element, length, stride) = match (ty, value) {
            (_, Value::String(name)) => return self.supply(offset, ty, name),
            (&TypeInner::Scalar(scalar), _) => {
                self.buffer.fixed[offset..][..4].copy_from_slice(&word(scalar, value)?);
                return Ok(());
            }
            (TypeInner::Struct { members, .. }, _) => return self.members(offset, members, value),
            (&TypeInner::Vector { size, scalar }, _) => {
                (&TypeInner::Scalar(scalar), Some(size as usize), 4)
            }
            (&TypeInner::Matrix { columns, rows, scalar }, _) => (
                &TypeInner::Vector { size: rows, scalar },
                Some(columns as usize),
                4 * (rows as usize).next_power_of_two(),
            ),
            (&TypeInner::Array { base, size, stride }, _) => {
                let length = if let ArraySize::Constant(length) = size {
                    Some(length.get() as usize)
                } else {
                    None
                };
                (&self.module.types[base].inner, length, stride as usize)
            }
            _ => {
                return Err(LoadError::new(
                    "",
                    "must be made of `f32`, `i32` and `u32` in the shader",
                ));
            }
        };
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        match length {
            Some(length) => {
                let rule = format_args!("an array of {length}, as in the shader");
                require(items.len() == length, "", rule)?
            }
            None => {
                require(!items.is_empty(), "", "an array of at least 1")?;
                self.grow(offset.saturating_add(stride.saturating_mul(items.len())))?;
            }
        }
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.write(offset + index * stride, element, item)
                .map_err(|problem| problem.inside(&[&index.to_string()]))
        })
    }

    fn members(
        &mut self,
        offset: usize,
        members: &[naga::StructMember],
        value: &Value,
    ) -> Result<(), LoadError> {
        let names: Vec<_> =
            members.iter().map(|member| member.name.as_deref().unwrap_or_default()).collect();
        let table = value
            .as_table()
            .ok_or_else(|| LoadError::new("", format_args!("must be a table of {names:?}")))?;
        require_declared(table.keys(), &names, "")?;
        members.iter().zip(names).try_for_each(|(member, name)| {
            self.named(offset + member.offset as usize, name, member.ty, table.get(name))
        })
    }
}

/// A value of a type, if that is short to write.
fn example(ty: &TypeInner) -> Option<String> {
    match *ty {
        TypeInner::Scalar(_) => Some("1".into()),
        TypeInner::Vector { size, .. } => Some(format!("{:?}", vec![1; size as usize])),
        _ => None,
    }
}

fn supplied_names() -> [&'static str; SCENE_UNIFORMS.len()] {
    SCENE_UNIFORMS.map(|uniform| uniform.name)
}

fn word(scalar: Scalar, value: &Value) -> Result<[u8; 4], LoadError> {
    let whole = value.as_integer().or(value.as_bool().map(i64::from));
    let (bytes, rule) = match scalar {
        Scalar::F32 => (
            value.as_float().or(whole.map(|whole| whole as f64)).map(|x| (x as f32).to_le_bytes()),
            "a number",
        ),
        Scalar::I32 => (
            whole.and_then(|x| x.try_into().ok()).map(i32::to_le_bytes),
            "a whole number that fits an `i32`",
        ),
        Scalar::U32 => (
            whole.and_then(|x| x.try_into().ok()).map(u32::to_le_bytes),
            "a whole number that fits a `u32`",
        ),
        _ => (None, "an `f32`, an `i32` or a `u32` in the shader"),
    };
    bytes.ok_or_else(|| LoadError::new("", format_args!("must be {rule}")))
}
