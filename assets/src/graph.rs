//! The scene graph: nested transforms, with meshes at any of its nodes.

use texmath::formulas::quaternion::{quat_from_axis_angle, quat_mul};
use texmath::glam::{Affine3A, Quat, Vec3, Vec4};
use texmath::lanes::{Exact, Vector4};

use crate::error::{Problem, find, inside, require, require_within};
use crate::file::model::{self, Rotation, SceneFile, Spin};
use crate::material::Layer;

/// Indices of a mesh and a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drawable {
    pub mesh: usize,
    pub material: usize,
}

#[derive(Debug)]
pub struct Node {
    translation: Vec3,
    rotation: Rotation,
    spin: Spin,
    scale: Vec3,
    /// The contents are replaced by a copy in each of `cells`, this many times over.
    fractal_level: u32,
    cells: Vec<Affine3A>,
    drawable: Option<Drawable>,
    children: Vec<Node>,
}

impl Node {
    /// The node above all of the file's. The sky is drawn on the mesh after the file's last.
    pub fn root(file: &SceneFile) -> Result<Self, Problem> {
        let mut root = Self::new(&model::Node::default(), file)?;
        root.children = Self::all(&file.nodes, "nodes", file)?;
        if let Some(name) = &file.sky {
            let material = find(file.materials.keys(), name, "sky")?;
            require(
                file.materials[name].layer() == Layer::Sky,
                "sky",
                "a material of type \"panorama\"",
            )?;
            root.drawable = Some(Drawable { mesh: file.meshes.len(), material });
        }
        Ok(root)
    }

    fn all(
        nodes: &model::Named<model::Node>,
        key: &str,
        file: &SceneFile,
    ) -> Result<Vec<Self>, Problem> {
        nodes.iter().map(|(name, node)| Self::new(node, file).map_err(inside(key, name))).collect()
    }

    fn new(node: &model::Node, file: &SceneFile) -> Result<Self, Problem> {
        let rotation = node.rotation.unwrap_or(Rotation { axis: Vec3::Y, degrees: 0.0 });
        let spin = node.spin.unwrap_or(Spin { axis: Vec3::Y, degrees_per_second: 0.0 });
        require(rotation.axis.try_normalize().is_some(), "rotation.axis", "a direction, not zero")?;
        require(spin.axis.try_normalize().is_some(), "spin.axis", "a direction, not zero")?;
        require(node.scale.cmpne(Vec3::ZERO).all(), "scale", "other than 0 on each axis")?;

        let (mut fractal_level, mut cells) = (0, Vec::new());
        if let Some(fractal) = &node.fractal {
            require_within(fractal.level, "fractal.level", 0..=24)?;
            require(fractal.divisions > 0, "fractal.divisions", "at least 1")?;
            let shrink = Affine3A::from_scale(Vec3::splat((fractal.divisions as f32).recip()));
            cells = fractal
                .cells
                .iter()
                .map(|&cell| shrink * Affine3A::from_translation(cell))
                .collect();
            fractal_level = fractal.level;
        }
        let (drawable, children) =
            (drawable(node, file)?, Self::all(&node.children, "children", file)?);
        let (translation, scale) = (node.translation, node.scale);
        Ok(Self { translation, rotation, spin, scale, fractal_level, cells, drawable, children })
    }

    /// The sum of `amount` over everything that [`visit`](Self::visit) would, without visiting.
    pub fn total(&self, amount: &impl Fn(Option<Drawable>) -> f64) -> f64 {
        let contents = amount(self.drawable)
            + self.children.iter().map(|child| child.total(amount)).sum::<f64>();
        contents * (self.cells.len() as f64).powi(self.fractal_level as i32)
    }

    /// Calls `visitor` with each drawable and its transform to the world.
    pub fn visit(&self, seconds: f64, visitor: &mut impl FnMut(Drawable, Affine3A)) {
        self.visit_under(Affine3A::IDENTITY, seconds, visitor);
    }

    fn visit_under(
        &self,
        parent: Affine3A,
        seconds: f64,
        visitor: &mut impl FnMut(Drawable, Affine3A),
    ) {
        let rotation = turn(self.rotation.axis, self.rotation.degrees);
        let spin = turn(self.spin.axis, self.spin.degrees_per_second * seconds);
        let orientation = Quat::from_vec4(Vec4::from(quat_mul(rotation, spin)));
        let local =
            Affine3A::from_scale_rotation_translation(self.scale, orientation, self.translation);
        self.visit_contents(parent * local, self.fractal_level, seconds, visitor);
    }

    fn visit_contents(
        &self,
        transform: Affine3A,
        level: u32,
        seconds: f64,
        visitor: &mut impl FnMut(Drawable, Affine3A),
    ) {
        if level > 0 {
            return self.cells.iter().for_each(|cell| {
                self.visit_contents(transform * *cell, level - 1, seconds, visitor)
            });
        }
        if let Some(drawable) = self.drawable {
            visitor(drawable, transform);
        }
        self.children.iter().for_each(|child| child.visit_under(transform, seconds, visitor));
    }
}

/// Whole turns are removed in f64, so that a late time is as smooth as an early one.
fn turn(axis: Vec3, degrees: f64) -> Vector4<f32> {
    quat_from_axis_angle(&mut Exact, axis.normalize().into(), (degrees % 360.0).to_radians() as f32)
}

fn drawable(node: &model::Node, file: &SceneFile) -> Result<Option<Drawable>, Problem> {
    match (&node.mesh, &node.material) {
        (None, None) => Ok(None),
        (Some(mesh), Some(name)) => {
            let mesh = find(file.meshes.keys(), mesh, "mesh")?;
            let material = find(file.materials.keys(), name, "material")?;
            require(
                file.materials[name].layer() != Layer::Sky,
                "material",
                "other than a panorama, which only `sky` takes",
            )?;
            Ok(Some(Drawable { mesh, material }))
        }
        (None, Some(_)) => Err("mesh: a node with a material needs one".into()),
        (Some(_), None) => Err("material: a node with a mesh needs one".into()),
    }
}
