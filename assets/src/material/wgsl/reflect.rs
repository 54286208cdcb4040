//! Reading a shader, and matching what it declares with what its material gives.

use std::sync::Arc;

use naga::common::wgsl::TypeContext;
use naga::{
    AddressSpace, GlobalVariable, ImageClass, ImageDimension, ScalarKind, ShaderStage,
    StorageAccess, TypeInner,
};
use texmath::ViewDimension;
use texmath_wgsl::{Parsed, without_comments};

use super::names::{Input, inputs, require_declared, words};
use super::parse::parse;
use super::{Attribute, Binding, Buffer, Contents, Module, Wgsl, vertex};
use crate::error::{LoadError, find, require, unknown_name};
use crate::folder::Folder;
use crate::material::Declared;
use crate::texture::dimension_name;

impl Wgsl {
    /// Reads the shader, and checks it against this material and the `scene`.
    pub(crate) fn load(&self, scene: &Declared, folder: Folder) -> Result<Module, LoadError> {
        let text =
            folder.load(&self.file, "file", |bytes| Ok(crate::folder::text(bytes).into_owned()))?;
        let path = folder.on_disk(&self.file).display().to_string();

        // A file that has texmath's functions pasted in needs no second copy.
        let code = without_comments(&text);
        let is_texmaths =
            |word: &str| ["tm_", "TM_", "Tm"].iter().any(|start| word.starts_with(start));
        let wants_texmath = words(&code).any(is_texmaths) && !code.contains("fn tm_atan2(");
        let mut library = if wants_texmath { texmath::wgsl::ALL } else { "" }.to_owned();
        let mut parsed = parse(&path, &text, &library)?;
        let fragment =
            choose(&parsed, ShaderStage::Fragment, self.fragment.as_deref(), "fragment")?;
        let fragment = fragment.ok_or_else(|| without_fragment_stage(&parsed))?;
        let own = choose(&parsed, ShaderStage::Vertex, self.vertex.as_deref(), "vertex")?;
        self.refuse_what_is_not_run(&parsed, own)?;
        let vertex = match own {
            Some(own) => own,
            None => {
                library += &vertex::stage(self, &parsed, fragment)?;
                parsed = parse(&path, &text, &library)?;
                parsed.module.entry_points.len() - 1
            }
        };
        Ok(Module {
            entry_points: [vertex, fragment]
                .map(|index| parsed.module.entry_points[index].name.clone()),
            overrides: self.override_values(&parsed.module)?,
            bindings: self.bindings(&parsed, [vertex, fragment], scene)?,
            attributes: self.vertex_inputs(&parsed, vertex)?,
            primitives: self
                .whole_frame
                .then(|| crate::Primitives::Triangles(vertex::triangles(&parsed, vertex))),
            parsed: Arc::new(parsed),
        })
    }

    /// `vertex` is the file's own vertex entry point.
    fn refuse_what_is_not_run(
        &self,
        parsed: &Parsed,
        vertex: Option<usize>,
    ) -> Result<(), LoadError> {
        let entry_points = &parsed.module.entry_points;
        let refuse = |entry_point: &naga::EntryPoint, why: &str| {
            let spans = entry_point.function.body.span_iter().map(|(_, &span)| span);
            let line = spans.filter_map(|span| parsed.line(span)).min().unwrap_or(1);
            Err(LoadError::new(
                "file",
                parsed.error(line, format_args!("`{}` {why}", entry_point.name)),
            ))
        };
        if let Some(own) = vertex.filter(|&own| self.whole_frame && !inputs(parsed, own).is_empty())
        {
            return refuse(
                &entry_points[own],
                "is a vertex stage that takes attributes, and a shader over the whole frame has no mesh. \
                 Give its material a mesh in a scene file, or remove that stage",
            );
        }
        let is_drawn = |stage| matches!(stage, ShaderStage::Vertex | ShaderStage::Fragment);
        match entry_points.iter().find(|each| !is_drawn(each.stage) && self.fragment.is_none()) {
            Some(other) => refuse(
                other,
                "is no vertex or fragment stage, and cannot be run. Remove it, or name the material's \
                 `fragment` to judge only that",
            ),
            None => Ok(()),
        }
    }

    fn override_values(&self, module: &naga::Module) -> Result<Vec<(String, f64)>, LoadError> {
        let declared: Vec<_> = module
            .overrides
            .iter()
            .filter_map(|(_, each)| Some((each.name.as_deref()?, each.id)))
            .collect();
        require_declared(
            self.overrides.keys(),
            &declared.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
            "overrides",
        )?;
        let given = declared
            .into_iter()
            .filter_map(|(name, id)| Some((name, id, self.overrides.get(name)?)));
        let number = |(name, id, value): (&str, Option<u16>, &toml::Value)| {
            let whole = value.as_integer().or(value.as_bool().map(i64::from));
            let number = value.as_float().or(whole.map(|whole| whole as f64));
            let number = number.ok_or_else(|| {
                LoadError::new("", "must be a number, true or false").inside(&["overrides", name])
            })?;
            Ok((id.map_or(name.to_owned(), |id| id.to_string()), number))
        };
        given.map(number).collect()
    }

    fn bindings(
        &self,
        parsed: &Parsed,
        entry_points: [usize; 2],
        scene: &Declared,
    ) -> Result<Vec<Binding>, LoadError> {
        let globals = &parsed.module.global_variables;
        let names: Vec<_> = globals
            .iter()
            .filter_map(|(_, global)| global.binding.and(global.name.as_deref()))
            .collect();
        require_declared(self.uniforms.keys(), &names, "uniforms")?;
        require_declared(self.textures.keys(), &names, "textures")?;
        require_declared(self.samplers.keys(), &names, "samplers")?;
        let mut bindings = Vec::new();
        for (handle, global) in globals.iter() {
            let is_used = entry_points
                .iter()
                .any(|&index| !parsed.info.get_entry_point(index)[handle].is_empty());
            let (Some(naga::ResourceBinding { group, binding }), Some(name), true) =
                (global.binding, &global.name, is_used)
            else {
                continue;
            };
            let contents =
                self.contents(&parsed.module, name, global, scene)?.ok_or_else(|| {
                    let line = parsed.line(globals.get_span(handle)).unwrap_or(1);
                    let what = match global.space {
                        AddressSpace::Storage { .. } => "var<storage, read_write>".to_owned(),
                        _ => parsed.module.to_ctx().type_to_string(global.ty),
                    };
                    LoadError::new("file", parsed.unsupported(line, format_args!("`{what}`")))
                })?;
            bindings.push(Binding { name: name.clone(), group, binding, contents });
        }
        Ok(bindings)
    }

    /// What the variable is bound to, or `None` if its type is not supported.
    fn contents(
        &self,
        module: &naga::Module,
        name: &str,
        global: &GlobalVariable,
        scene: &Declared,
    ) -> Result<Option<Contents>, LoadError> {
        let buffer = || {
            Buffer::new(module, name, global.ty, self.uniforms.get(name))
                .map_err(|problem| problem.inside(&["uniforms"]))
        };
        Ok(Some(match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Uniform, _) => Contents::Uniform(buffer()?),
            (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => {
                Contents::Storage(buffer()?)
            }
            (_, TypeInner::Sampler { comparison: false }) => {
                Contents::Sampler(match self.samplers.get(name) {
                    Some(given) => {
                        find(scene.samplers, "samplers", given, &format!("samplers.{name}"))
                            .map(|_| Some(given.clone()))?
                    }
                    None => scene.samplers.contains_key(name).then(|| name.to_owned()),
                })
            }
            (
                _,
                &TypeInner::Image {
                    dim,
                    arrayed: false,
                    class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
                },
            ) => {
                let wanted = match dim {
                    ImageDimension::D1 => return Ok(None),
                    ImageDimension::D2 => ViewDimension::D2,
                    ImageDimension::D3 => ViewDimension::D3,
                    ImageDimension::Cube => ViewDimension::Cube,
                };
                let (given, key) = (
                    self.textures.get(name).map_or(name, String::as_str),
                    format!("textures.{name}"),
                );
                let missing = || {
                    let found = match Vec::from_iter(scene.textures.keys()) {
                        names if names.is_empty() => "the scene has none".to_owned(),
                        names => format!("the scene has only {names:?}"),
                    };
                    let message = format_args!(
                        "the shader reads the texture {given:?}, and {found}. For a lone shader, write \
                         `--set textures.{name}=FILE`. In a scene file, put \
                         `textures.{name} = {{ type = \"image\", file = \"FILE\" }}` at the top, or name \
                         another of its textures at this key"
                    );
                    LoadError::new(&key, message)
                };
                let shape = *scene.textures.get(given).ok_or_else(missing)?;
                let rule = format_args!(
                    "a {} texture, not a {} one",
                    dimension_name(wanted),
                    dimension_name(shape)
                );
                require(
                    shape == wanted || (shape, wanted) == (ViewDimension::D1, ViewDimension::D2),
                    &key,
                    rule,
                )?;
                Contents::Texture(given.to_owned())
            }
            _ => return Ok(None),
        }))
    }

    fn vertex_inputs(
        &self,
        parsed: &Parsed,
        entry_point: usize,
    ) -> Result<Vec<(u32, Attribute)>, LoadError> {
        let is_own = parsed.module.entry_points[entry_point].name != vertex::NAME;
        let input = |Input { name, location, .. }| {
            let given = self.attributes.get(name).filter(|_| is_own).map_or(name, String::as_str);
            let unknown = || {
                let message = format!(
                    "the vertex stage takes {given:?}, and a mesh has only {}. Rename that input, or \
                     say which it is",
                    Vec::from_iter(Attribute::names()).join(", ")
                );
                LoadError::new("", message).with_example("position").inside(&["attributes", name])
            };
            Ok((location, Attribute::named(given).ok_or_else(unknown)?))
        };
        inputs(parsed, entry_point).into_iter().map(input).collect()
    }
}

/// Why a file with no fragment stage cannot be drawn.
fn without_fragment_stage(parsed: &Parsed) -> LoadError {
    let entry_points = &parsed.module.entry_points;
    let found = match entry_points.iter().find(|each| each.stage == ShaderStage::Compute) {
        Some(compute) => format!(
            "`{}` is a compute shader, and only vertex and fragment stages are run. To judge its \
             arithmetic, call that from a `@fragment` function",
            compute.name
        ),
        None => "Add one that returns its colour as `@location(0) vec4f`".into(),
    };
    let path = &parsed.path;
    LoadError::new("file", format_args!("{path} has no `@fragment` function to draw with. {found}"))
}

/// The entry point of a `stage` that is `wanted`, or else the only one.
fn choose(
    parsed: &Parsed,
    stage: ShaderStage,
    wanted: Option<&str>,
    key: &str,
) -> Result<Option<usize>, LoadError> {
    let all = parsed.module.entry_points.iter().enumerate().filter(|(_, each)| each.stage == stage);
    let (indices, names): (Vec<_>, Vec<_>) =
        all.map(|(index, each)| (index, each.name.as_str())).unzip();
    let Some(wanted) = wanted else {
        let [first, _, ..] = names[..] else { return Ok(indices.first().copied()) };
        let message = format!("the shader has the {key} stages {names:?}. Choose one");
        return Err(LoadError::new(key, message).with_example(first));
    };
    let found = names.iter().position(|&name| name == wanted).map(|place| Some(indices[place]));
    found.ok_or_else(|| unknown_name(key, "the shader's entry points", wanted, names))
}
