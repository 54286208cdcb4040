//! Planted faults fail, and are traced to their stage.

use harness::faults::{Fault, FaultError, GpuInputs, Trial};
use harness::{Check, Error, Shot};

fn small(scene: &str) -> Check {
    Check::new(scene).size(320, 180)
}

#[test]
fn every_fault_is_caught_and_most_are_traced_to_their_stage() {
    let trial = |fault: &'static Fault| {
        let finding = small(fault.scene).inject(fault).run().unwrap();
        assert!(!finding.passes(), "{} is missed", fault.name);
        Trial::new(fault, &finding)
    };
    let trials: Vec<_> = Fault::all().iter().map(trial).collect();
    let misnamed = trials.iter().filter(|trial| !trial.is_named_rightly());
    let misnamed: Vec<_> = misnamed.map(|trial| (trial.fault.name, &trial.stage)).collect();
    assert!(trials.len() >= 30 && misnamed.len() * 5 <= trials.len(), "{misnamed:?}");
    let one_pixel = trials.iter().find(|trial| trial.fault.name == "one-pixel").unwrap();
    assert_eq!(one_pixel.scores.unexplained, 1);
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
    assert!(message.contains("first stage where the two part is texels"), "{message}");
    assert!(message.contains("--size 320x180 --time 2 --inject srgb-missed"), "{message}");
}
