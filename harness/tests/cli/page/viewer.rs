//! The report's page, in a browser.

use harness::cpuraster::Frame;
use harness::report::{DiffReport, ReportFolder};
use harness::texmath::glam::UVec2;
use harness::{Cause, Check};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{Folder, HOSTILE, assert_holds, run, scene_text};

const MAGENTA: [u8; 4] = [255, 0, 255, 7];

#[test]
fn the_page_works_in_a_browser() {
    // They share it, as it takes longer to start than they do to run.
    let browser = &mut Browser::new();
    the_viewer_shows_a_failure(browser);
    every_value_is_exact(browser);
    a_changed_baseline_is_shown_and_names_stay_text(browser);
}

fn open(browser: &mut Browser, folder: &Folder) {
    browser.open(&folder.path("harness-report/index.html"));
    browser.wait_for("$('section #viewer') && $('#place').value");
}

/// The colour on the canvas, some shares of the way across and down it.
fn shown(browser: &mut Browser, [across, down]: [f64; 2]) -> Value {
    browser.value(&format!(
        "const canvas = $('canvas'), copy = new OffscreenCanvas(1, 1).getContext('2d');
        copy.drawImage(canvas, -Math.floor({across} * canvas.width), -Math.floor({down} * canvas.height));
        [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)]"
    ))
}

fn the_viewer_shows_a_failure(browser: &mut Browser) {
    let folder = Folder::new();
    folder.run("render checker --size 160x90 -o frame.png", 0);
    let mut picture = folder.picture("frame.png");
    let [r, g, b, a] = std::mem::replace(&mut picture[(70, 50)].0, MAGENTA);
    picture[(20, 80)].0[3] = 200;
    picture.save(folder.path("frame.png")).unwrap();
    folder.run("checker --image frame.png", 1);
    open(browser, &folder);
    browser.screenshot("failure", "light");

    // Zooming to the worst pixel puts it to the right of the slider.
    let (worst, cpu, magenta) = ([0.625, 0.5], json!([r, g, b]), json!(MAGENTA[..3]));
    browser.click("#worst");
    assert_eq!((browser.text("#zoom"), shown(browser, worst)), ("2400%".into(), magenta.clone()));
    let [pointer, far] = [worst, [0.9, 0.5]].map(|shares| browser.place("canvas", shares));
    let handle = browser.place("#split", [0.5; 2]);
    browser.drag(handle, far);
    assert_eq!(shown(browser, worst), cpu);

    browser.mouse("mouseMoved", [pointer[0] + 48.0, pointer[1] - 24.0], json!({}));
    assert_holds(&browser.text("#readout"), &["72, 49", "identical"]);
    browser.mouse("mouseMoved", pointer, json!({}));
    let rows =
        [format!("R {r} 255"), format!("G {g} 0"), format!("B {b} 255"), format!("A {a} 7 -248")];
    assert_holds(
        &browser.text("#readout"),
        &["70, 50", "unexplained", &rows[0], &rows[1], &rows[2], &rows[3]],
    );
    browser.screenshot("zoomed", "dark");

    browser.click("[value=flicker]");
    let mut colors = Vec::new();
    for side in ["#right-name", "#left-name", "#right-name"] {
        // It is read in the same turn as its label, since the timer runs on.
        browser.wait_for(&format!(
            "$('{side}').textContent && (window.seen = $('canvas').toDataURL())"
        ));
        colors.push(browser.value("seen"));
    }
    assert!(colors[0] != colors[1] && colors[0] == colors[2], "it does not flicker");

    browser.press("3");
    assert_eq!(
        [shown(browser, worst), shown(browser, [0.2, 0.2])],
        [json!([255, 255, 255]), json!([0, 0, 0])]
    );
    browser.press("4");
    assert_eq!(shown(browser, worst), json!([0xd5, 0x5e, 0]));
    browser.click("[data-name=identical]");
    assert_eq!(
        [shown(browser, worst), shown(browser, [0.2, 0.2])],
        [json!([0, 0, 0]), json!([255, 255, 255])]
    );

    browser.mouse("mouseWheel", pointer, json!({ "deltaX": 0, "deltaY": -200 }));
    browser.wait_for("$('#zoom').value === '4800%'");
    ["4", "n", "-", "ArrowRight", "ArrowUp"].iter().for_each(|key| browser.press(key));
    assert_eq!([browser.text("#zoom"), browser.text("#place")], ["2400%", "21, 79"]);
    browser.assert_quiet();
}

/// Walks the readout over whole frames with the keys, and compares it with the verdict.
fn every_value_is_exact(browser: &mut Browser) {
    for (scene, size) in [("earth", [23, 13]), ("light-map", [23, 13]), ("koch", [1, 9])] {
        let (folder, [width, height]) = (Folder::new(), size);
        let mut finding = Check::new(scene).size(width, height).run().unwrap();
        let extremes = [-65504.0, 65504.0, 6e-8, 0.0].into();
        finding.verdict.judged.set_color(UVec2::ZERO, extremes);
        finding.verdict.causes[0] = Cause::Unexplained;
        let verdict = finding.verdict.clone();
        let report = ReportFolder::prepare(&folder.path("harness-report")).unwrap();
        report.write(&DiffReport::from(finding)).unwrap();
        open(browser, &folder);

        let read = browser.value(&format!(
            "const press = (key, times) => {{ while (times--) dispatchEvent(new KeyboardEvent('keydown', {{ key }})); }};
            const read = [];
            press('ArrowUp', {height});
            for (let y = 0; y < {height}; y++, press('ArrowDown', 1)) {{
                press('ArrowLeft', {width});
                for (let x = 0; x < {width}; x++, press('ArrowRight', 1)) {{
                    const rows = [...$('#readout tbody').rows];
                    read.push([[1, 2].map((side) => rows.map((row) => +row.cells[side].textContent)), $('#cause b').textContent]);
                }}
            }}
            read"
        ));
        let read: Vec<([[f32; 4]; 2], String)> = serde_json::from_value(read).unwrap();
        assert_eq!(read.len(), verdict.causes.len());
        for ((pixel, cause), (values, name)) in
            verdict.judged.coordinates().zip(&verdict.causes).zip(read)
        {
            let exact =
                |frame: &Frame| frame.codes(pixel).map(|value| frame.format().number(value));
            let values = values.map(|side| side.map(|it| half::f16::from_f32(it).to_f32()));
            let expected = ([&verdict.reference, &verdict.judged].map(exact), cause.name());
            assert_eq!((values, &*name), expected, "{scene} at {pixel}");
        }
        browser.assert_quiet();
    }
}

fn a_changed_baseline_is_shown_and_names_stay_text(browser: &mut Browser) {
    let folder = Folder::new();
    let diff = |more: &str, status| {
        let line = format!("--size 160x90 --baseline base {more}");
        run(folder.command(&line).args(["koch", HOSTILE]), status);
    };
    folder.write(HOSTILE, scene_text("checker"));
    folder.write("broken.toml", "</pre></script><script>console.log(1)</script>");
    diff("--bless", 0);
    folder.write(HOSTILE, scene_text("edges"));
    diff("broken.toml", 2);
    open(browser, &folder);
    browser.screenshot("baseline", "light");

    assert_eq!([browser.text("#left-name"), browser.text("#right-name")], ["Baseline", "CPU"]);
    let before = Check::new("checker").size(160, 90).run().unwrap().verdict.reference;
    let place = browser.text("#place");
    let (x, y) = place.split_once(", ").unwrap();
    let red = before.codes(UVec2::new(x.parse().unwrap(), y.parse().unwrap()))[0];
    assert_holds(&browser.text("#readout"), &[&format!("R {red} ")]);

    let names =
        browser.value("[...document.querySelectorAll('nav b')].map((it) => it.textContent)");
    assert_eq!(names, json!(["Overview", HOSTILE, "broken.toml", "koch"]));
    assert_eq!(browser.value("[document.images.length, document.scripts.length]"), json!([0, 3]));
    browser.press("j");
    browser.wait_for("!$('#scene-2').hidden");
    assert_holds(&browser.text("#scene-2"), &["</pre></script><script>"]);
    browser.click("nav a");
    browser.wait_for("!$('#overview').hidden");
    browser.screenshot("overview", "dark");
    browser.assert_quiet();
}
