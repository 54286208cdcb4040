//! A check as a command that is ready to paste into a shell.

use std::borrow::Cow;
use std::path::Path;

use texmath::glam::UVec2;

use super::options::{Check, Subject};
use crate::probe::ProfileSource;
use crate::report::{Baseline, Finding};

/// What chooses an adapter, apart from `--adapter`.
const ADAPTER_VARIABLES: [&str; 4] =
    ["WGPU_BACKEND", "WGPU_ADAPTER_NAME", "VK_ICD_FILENAMES", "VK_DRIVER_FILES"];

impl Check {
    /// The commands that someone would run next.
    pub(super) fn next_steps(&self, finding: &Finding) -> Vec<String> {
        let mut commands = Vec::from_iter(self.explain_command(finding));
        if let Some(Baseline::Changed(_)) = finding.baseline {
            commands.push(self.bless_command(finding.verdict.reference.size()));
        }
        commands
    }

    /// The command that shows the same pixel history. There is none for a frame that was given as bytes.
    fn explain_command(&self, finding: &Finding) -> Option<String> {
        let UVec2 { x, y } = finding.explanation.as_ref()?.pixel();
        let can_be_given = !matches!(self.subject, Subject::Bytes(_));
        can_be_given.then(|| self.command("explain", &[x.to_string(), y.to_string()]))
    }

    /// The command that stores the baseline.
    pub(super) fn bless_command(&self, size: UVec2) -> String {
        let baseline = self.baselines.iter().map(|folder| option("baseline", folder.display()));
        let options: Vec<_> = baseline.chain(["--bless".into()]).collect();
        let check = Self { size: Some(size), fault: None, ..self.clone() };
        format!("{} {}", check.command("diff", &[]), options.join(" "))
    }

    /// `harness VERB SCENE OPERANDS…`, with the options that give this check's frame and profile.
    pub fn command(&self, verb: &str, operands: &[String]) -> String {
        let mut words = Vec::new();
        if let Subject::Adapter(_) = self.subject {
            let setting = |name| Some(format!("{name}={}", quoted(&std::env::var(name).ok()?)));
            words.extend(ADAPTER_VARIABLES.into_iter().filter_map(setting));
        }
        // A name with a dash in front would be taken for an option.
        let folder = Path::new(if self.scene.starts_with('-') { "." } else { "" });
        let scene = folder.join(&self.scene).display().to_string();
        words.extend(["harness".into(), verb.into(), quoted(&scene).into()]);
        words.extend(operands.iter().map(|operand| quoted(operand).into()));

        match (&self.subject, self.size) {
            (Subject::Image(path), _) => words.push(option("image", path.display())),
            (_, Some(size)) if size != Self::DEFAULT_SIZE => {
                words.push(option("size", format_args!("{}x{}", size.x, size.y)));
            }
            _ => {}
        }
        words.extend((self.seconds != 0.0).then(|| option("time", self.seconds)));
        words.extend(self.settings.iter().map(|setting| option("set", setting)));
        if let Subject::Adapter(Some(adapter)) = &self.subject {
            words.extend(adapter.wanted().map(|text| option("adapter", text)));
        }
        words.extend(self.fault.map(|fault| option("inject", fault.name)));
        let is_drawn = matches!(self.subject, Subject::Adapter(_));
        let source = self.profile.as_ref().map(|profile| &profile.source);
        let is_named = |it: &&ProfileSource| {
            **it != ProfileSource::Probed && (is_drawn || **it != ProfileSource::Common)
        };
        words.extend(source.filter(is_named).map(|it| option("profile", it)));
        words.join(" ")
    }
}

fn option(name: &str, value: impl ToString) -> String {
    let value = value.to_string();
    format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(&value))
}

fn quoted(word: &str) -> Cow<'_, str> {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("NUL is all that it can refuse")
}
