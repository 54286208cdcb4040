//! Planted faults fail, and are traced to their stage.

use harness::explain::Explanation;
use harness::faults::{Fault, FaultError, GpuInputs};
use harness::{Cause, Check, Error, Shot};

fn small(scene: &str) -> Check {
    Check::new(scene).size(320, 180)
}

#[test]
fn all_51_faults_are_caught_and_50_are_traced_to_their_stage() {
    let mut misnamed = Vec::new();
    for fault in Fault::all() {
        let finding = Check::new(fault.scene).size(640, 360).inject(fault).run().unwrap();
        assert!(!finding.passes(), "{} is missed", fault.name);
        let stage = finding.explanation.as_ref().and_then(Explanation::first_stage);
        if stage != Some(&fault.stage) {
            misnamed.push((fault.name, stage.cloned()));
        }
    }
    assert_eq!(Fault::all().len(), 51);
    assert!(misnamed.len() <= 1, "{misnamed:?}");
}

#[test]
fn one_wrong_pixel_is_one_unexplained_pixel() {
    let fault = Fault::named("one-pixel").unwrap();
    let finding = small(fault.scene).inject(fault).run().unwrap();
    assert_eq!(finding.verdict.count(Cause::Unexplained), 1);
}

#[test]
fn a_fault_that_does_not_apply_is_an_error() {
    let fault = Fault::named("flipped-green").unwrap();
    let no_normal_map = small("checker").inject(fault).run();
    assert!(matches!(no_normal_map, Err(Error::Fault(FaultError::NoEffect { .. }))));
    let no_gpu = small("checker").inject(fault).bytes(vec![0; 320 * 180 * 4]).run();
    assert!(matches!(no_gpu, Err(Error::Fault(FaultError::NoGpu))));

    let scene = assets::Scene::load("checker", &[]).unwrap();
    let mut inputs = GpuInputs::new(&Shot::new(&scene, [32, 18].into(), 0.0).unwrap());
    fault.plant(&mut inputs).unwrap();
    assert!(matches!(fault.plant(&mut inputs), Err(FaultError::NoText(_))));
}

#[test]
fn a_test_that_fails_is_told_the_stage_and_the_command() {
    let fault = Fault::named("srgb-missed").unwrap();
    let message = small("checker").time(2.0).inject(fault).run().unwrap().to_string();
    assert!(message.contains("first divergence is at the texels stage"), "{message}");
    assert!(message.contains("--size 320x180 --time 2 --inject srgb-missed"), "{message}");
}
