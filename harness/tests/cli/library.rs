//! The library, as another crate's tests call it.

use std::process::Command;

use harness::{Adapter, Cause, Check, Error, Finding, Profile, ProfileSource};

use crate::support::{Folder, HARNESS, assert_holds, run, scene_text};

fn checker() -> Check {
    Check::new("checker").size(47, 31).time(2.0)
}

fn cpu_bytes(check: &Check) -> Vec<u8> {
    check.run().unwrap().verdict.reference.bytes().to_vec()
}

fn failure(check: Check) -> Finding {
    match check.verify() {
        Err(Error::Failed(finding)) => *finding,
        other => panic!("it should fail, but: {other:?}"),
    }
}

#[test]
fn a_scene_is_verified_on_the_adapter_as_the_command_does() -> Result<(), Error> {
    let finding = checker().set("background=[0.2, 0, 0]").verify()?;
    assert_eq!(finding.profile.source, ProfileSource::Probed);

    let folder = Folder::new();
    folder.run("checker --size 47x31 --time 2 --set background=[0.2,0,0]", 0);
    for cause in Cause::all() {
        assert_eq!(
            folder.report()["scenes"][0]["pixels"][cause.name()],
            finding.verdict.count(cause)
        );
    }
    Ok(())
}

#[test]
fn bytes_of_either_format_are_verified_with_the_common_profile() {
    for check in [checker(), checker().set("target.float16=true")] {
        let finding = check.clone().bytes(cpu_bytes(&check)).verify().unwrap();
        assert_eq!(finding.verdict.count(Cause::Identical), 47 * 31);
        assert!(finding.adapter.is_none() && finding.profile.source == ProfileSource::Common);
    }
}

#[test]
fn a_failure_says_what_the_command_says_and_leaves_its_frame_and_a_report() {
    let (folder, mut bytes) = (Folder::new(), cpu_bytes(&checker()));
    bytes[(25 * 47 + 30) * 4..][..4].copy_from_slice(&[255, 0, 255, 255]);
    let error = checker().bytes(&bytes).out(folder.path("out")).verify().unwrap_err();

    let image = folder.path("out/judged.png");
    assert_eq!(folder.picture("out/judged.png").into_raw(), bytes);
    let printed = run(folder.command("checker --time 2 --image").arg(&image), 1).stdout;
    let account = printed.split("\n\n").find(|part| part.starts_with("checker: ")).unwrap();
    let page = folder.path("out/index.html").display().to_string();
    assert_holds(&folder.text("out/index.html"), &["(30, 25)"]);

    let shown = [format!("{error}"), format!("{error:?}")];
    let boxed: Box<dyn std::error::Error> = error.into();
    for message in shown.into_iter().chain([format!("{boxed:?}")]) {
        assert_holds(&message, &[account, "(30, 25)", "Profile: common", &page]);
    }
}

#[test]
fn an_adapters_profile_is_saved_for_the_command_that_explains_given_bytes() {
    let (folder, adapter) = (Folder::new(), Adapter::shared().unwrap());
    let probed = adapter.profile().unwrap();
    let finding = failure(checker().bytes([0; 47 * 31 * 4]).profile(probed).out(folder.path("")));
    let saved = folder.path("judged-profile.json");
    assert_holds(&finding.commands[0], &["--profile", "judged-profile.json"]);
    assert_eq!(Profile::load(saved).unwrap().precision, probed.precision);
}

#[test]
fn a_report_that_cannot_be_written_does_not_hide_the_failure() {
    let folder = Folder::new();
    folder.write("file", "mine");
    let finding = failure(checker().bytes([0; 47 * 31 * 4]).out(folder.path("file")));
    assert_holds(&finding.to_string(), &["unexplained", "There is no report: cannot write"]);
}

#[test]
fn bad_input_is_an_error_that_names_it() {
    let folder = Folder::new();
    folder.run("render checker --size 8x8 -o small.png", 0);
    let cases = [
        (Check::new("nowhere"), "nowhere: "),
        (checker().size(0, 5), "not 0x5"),
        (checker().time(f64::NAN), "not NaN"),
        (checker().set("background"), "key.path=value"),
        (checker().bytes([0; 100]), "47x31 has 5828 bytes"),
        (checker().image(folder.path("missing.png")), "missing.png: "),
        (checker().image(folder.path("small.png")), "it is 8x8, not 47x31"),
        (checker().bless(true), "no baseline folder"),
    ];
    for (check, message) in cases {
        assert_holds(&format!("{:?}", check.verify().unwrap_err()), &[message]);
    }
}

#[test]
#[cfg(unix)]
fn a_command_survives_the_shell() {
    let (folder, name) = (Folder::new(), "-it's $(touch made) \"a\" b.toml");
    folder.write(name, scene_text("checker"));
    let check = Check::new(name).size(9, 7).time(-1.5).set("description = $5; 'x'");
    let line = check.profile(&Profile::specification()).command("diff", &[]);

    let programs = std::path::Path::new(HARNESS).parent().unwrap();
    run(
        Command::new("/bin/sh")
            .args(["-c", &line])
            .env("PATH", programs)
            .current_dir(folder.path("")),
        0,
    );
    let report = folder.report();
    assert_eq!(report["profile"]["source"], "spec");
    assert_eq!(report["scenes"][0]["name"], format!("./{name}"));
    assert_eq!(report["scenes"][0]["width"], 9);
    assert!(!folder.path("made").exists());
}

#[test]
fn a_pass_that_checks_little_is_a_warning_and_one_that_checks_nothing_is_an_error() {
    let folder = Folder::new();
    let stripes = |contrast: f32| {
        let body = format!("return vec4f(vec3f(0.01 + fract(uv.x * 123456.7) * {contrast}), 1.0);");
        let stage = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f";
        folder.write("stripes.wgsl", format!("{stage} {{ {body} }}"));
    };
    stripes(0.1);
    assert_holds(&folder.run("stripes.wgsl --size 32x32", 0).stderr, &["passes loosely"]);
    let summary = std::fs::read_to_string(folder.path("harness-report/summary.md")).unwrap();
    assert_holds(&summary, &["1 passed, 1 loosely"]);
    stripes(0.9);
    assert_holds(&folder.run("stripes.wgsl --size 32x32", 2).stderr, &["cannot be judged"]);

    let scene = assets::Scene::load(folder.path("stripes.wgsl").to_str().unwrap(), &[]).unwrap();
    let (shot, mut cpu) =
        (harness::Shot::new(&scene, [32, 32].into(), 0.0).unwrap(), harness::Cpu::default());
    let own = cpu.render(&shot);
    let verdict = cpu.judge(&shot, own, &harness::Profile::common());
    assert!(verdict.worst.is_none() && !verdict.passes(), "{verdict}");
    folder.run("explain stripes.wgsl 5 5 --size 32x32", 0);
}
