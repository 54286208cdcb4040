//! The library, as another crate's tests call it.

use harness::{Adapter, Cause, Check, Error, Finding, Profile, ProfileSource};

use crate::support::{Folder, assert_holds, run, scene_text};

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

    folder.paste(&line, 0);
    let report = folder.report();
    assert_eq!(report["profile"]["source"], "spec");
    assert_eq!(report["scenes"][0]["name"], format!("./{name}"));
    assert_eq!(report["scenes"][0]["width"], 9);
    assert!(!folder.path("made").exists());
}
