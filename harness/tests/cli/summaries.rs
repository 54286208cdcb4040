//! The report's JSON, JUnit XML and Markdown, and its figures.

use harness::cpuraster::Frame;
use harness::metrics::{mean_flip, psnr};
use quick_xml::events::Event;
use serde_json::json;

use crate::support::{Folder, HOSTILE, assert_holds, run, scene_text};

fn grey(value: u8) -> Frame {
    let mut frame = Frame::new(32, 32).unwrap();
    frame.bytes_mut().fill(value);
    frame
}

#[test]
fn psnr_and_flip_have_their_known_values() {
    assert_eq!(
        (psnr(&grey(9), &grey(9)), mean_flip(&grey(9), &grey(9))),
        (f64::INFINITY, Some(0.0))
    );
    assert!((psnr(&grey(100), &grey(101)) - 20.0 * 255f64.log10()).abs() < 1e-9);
    // FLIP's formula, for a HyAB distance of 100 where green to blue has 203.3.
    let [distance, greatest] = [100.0, 203.3].map(|hyab: f64| hyab.powf(0.7));
    let expected = 0.95 + 0.05 * (distance - 0.4 * greatest) / (0.6 * greatest);
    assert!((mean_flip(&grey(0), &grey(255)).unwrap() - expected).abs() < 1e-3);
}

#[test]
fn the_json_has_a_failures_figures() {
    let folder = Folder::new();
    folder.run("render checker --size 40x30 -o frame.png", 0);
    let mut picture = folder.picture("frame.png");
    let cpu = picture[(5, 2)].0;
    picture[(5, 2)].0[2] ^= 64;
    picture.save(folder.path("frame.png")).unwrap();
    folder.run("checker --image frame.png", 1);

    let scene = &folder.report()["scenes"][0];
    assert_eq!([&scene["worst"]["x"], &scene["worst"]["y"]], [5, 2]);
    assert_eq!(scene["worst"]["cpu"], json!(cpu.map(f32::from)));
    assert_eq!(scene["histogram"][0]["pixels"], 40 * 30 - 1);
    assert_eq!(
        scene["histogram"][7],
        json!({ "from": 33, "to": 64, "pixels": 1, "unexplained": 1 })
    );
    let expected = 10.0 * f64::log10(255.0 * 255.0 * 3600.0 / (64.0 * 64.0));
    assert!((scene["psnr"].as_f64().unwrap() - expected).abs() < 1e-9);
    assert!(
        scene["flip"].as_f64() > Some(0.0) && scene["interval"]["median"].as_f64() >= Some(1.0)
    );
}

#[test]
#[cfg(unix)] // Windows has no such file names.
fn each_ending_is_in_every_file_and_names_stay_text() {
    let folder = Folder::new();
    let diff = |more: &str, status| {
        let line = format!("--size 8x8 --profile spec --baseline base koch {more}");
        run(folder.command(&line).arg(HOSTILE), status)
    };
    folder.write(HOSTILE, scene_text("checker"));
    diff("--bless", 0);
    folder.write(HOSTILE, scene_text("edges"));
    assert!(!diff("nowhere", 2).stdout.contains('\u{1}'));
    assert_eq!(folder.report()["scenes"][2]["name"], HOSTILE);

    let (xml, mut elements) = (folder.text("harness-report/junit.xml"), Vec::new());
    let mut reader = quick_xml::Reader::from_str(&xml);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                let name = element.try_get_attribute("name").unwrap();
                let name =
                    name.map(|it| String::from_utf8(it.value.into()).unwrap()).unwrap_or_default();
                let kind = String::from_utf8_lossy(element.name().0).into_owned();
                elements.push(format!("{kind} {}", quick_xml::escape::unescape(&name).unwrap()));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let hostile = format!("testcase {}", HOSTILE.replace('\u{1}', "\\u{1}"));
    assert_eq!(
        elements[2..7],
        ["testcase koch", "testcase nowhere", "error ", &hostile, "failure "]
    );
    assert_holds(&xml, &[r#"tests="3" failures="1" errors="1""#]);
    assert!(!xml.contains('\u{1}'));

    let summary = folder.text("harness-report/summary.md");
    let rows: Vec<_> = summary.lines().filter(|line| line.starts_with("| <code>")).collect();
    assert_holds(rows[0], &["&#34;&#39;&#62;&#60;img src", "| fail, baseline changed |"]);
    assert!(
        rows.iter().all(|row| row.matches('|').count() == 12 && !row.contains(['`', '*', '@']))
    );
    assert_holds(&summary, &["1 passed, 1 failed, 1 could not be judged", "\n````text\n\"'><img"]);
}
