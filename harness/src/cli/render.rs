//! `harness render`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use image::ImageFormat;

use super::options::{FrameOptions, MachineOptions};
use super::pipeline_log::PipelineLog;
use super::stage_file;
use super::terminal::print;
use crate::explain::{Quantity, StagePicture};
use crate::output::{FileFormat, OutputFile};

#[derive(Args)]
pub struct Render {
    /// A built-in name, a scene file, a model or a WGSL shader
    scene: String,
    /// Which renderer draws it; the CPU needs no adapter
    #[arg(long, default_value = "cpu")]
    on: RenderSide,
    /// A name that ends in .png or .exr
    #[arg(short = 'o', value_name = "FILE", required_unless_present = "log_pipeline")]
    file: Option<PathBuf>,
    /// Which stage the picture is of
    #[arg(long, value_name = "STAGE", default_value = "color")]
    output: RenderOutput,
    /// Print what each stage of the CPU's pipeline took in and passed on
    #[arg(long)]
    log_pipeline: bool,
    #[command(flatten)]
    view: FrameOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RenderSide {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, ValueEnum)]
enum RenderOutput {
    #[value(alias = "colour")]
    Color,
    Depth,
    Uv,
    Normal,
}

impl RenderOutput {
    fn quantity(self) -> Option<Quantity> {
        match self {
            Self::Color => None,
            Self::Depth => Some(Quantity::Depth),
            Self::Uv => Some(Quantity::Uv),
            Self::Normal => Some(Quantity::Normal),
        }
    }
}

impl Render {
    pub fn run(&self) -> Result<()> {
        ensure!(self.on == RenderSide::Cpu || !self.log_pipeline, "--log-pipeline needs --on cpu");
        let output = self.file.as_deref().map(check_output).transpose()?;
        let gpu = (self.on == RenderSide::Gpu).then(|| self.machine.gpu()).transpose()?;
        let mut cpu = self.machine.cpu()?;
        let scene = self.view.load(&self.scene)?;
        let shot = self.view.shot(&scene)?;
        if let Some(path) = self.file.as_deref().filter(|path| scene.is_made_from(path)) {
            bail!("cannot write {}: {} is made from that file", path.display(), self.scene);
        }

        if self.log_pipeline {
            print(PipelineLog(cpu.statistics(&shot)))?;
        }
        if let Some((output, encoding)) = output {
            let file = match (self.output.quantity(), gpu) {
                (None, None) => encoding.encode(&cpu.render(&shot)),
                (None, Some(gpu)) => {
                    encoding.encode(&shot.on_gpu(&gpu).context(self.scene.clone())?)
                }
                (Some(quantity), gpu) => {
                    let picture = match gpu {
                        None => StagePicture::on_cpu(&shot, quantity, self.machine.simd),
                        Some(gpu) => StagePicture::on_gpu(&shot, quantity, &gpu)
                            .context(self.scene.clone())?,
                    };
                    stage_file::encode(&picture, quantity, shot.size(), encoding)
                }
            };
            output.write(&file?)?;
        }
        Ok(())
    }
}

fn check_output(path: &Path) -> Result<(OutputFile, FileFormat)> {
    let encoding = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => FileFormat::Png,
        Ok(ImageFormat::OpenExr) => FileFormat::Exr,
        _ => bail!("cannot write {}: the name must end in .png or .exr", path.display()),
    };
    Ok((OutputFile::check(path)?, encoding))
}
