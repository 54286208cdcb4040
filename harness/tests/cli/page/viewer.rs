//! The viewer of the page: its views, its readout, and going from pixel to pixel.

use harness::cpuraster::Frame;
use harness::report::{DiffReport, ReportFolder};
use harness::texmath::glam::UVec2;
use harness::{Cause, Check};
use serde_json::json;

use super::browser::{Browser, LAPTOP};
use super::{open, shown};
use crate::support::{Folder, assert_holds};

const MAGENTA: [u8; 4] = [255, 0, 255, 7];

/// The report of a picture that is wrong at (20, 10), (20, 80) and most at (70, 50), and has other
/// rounding at three more. Returns the CPU's pixel at the worst too.
fn three_wrong_pixels() -> (Folder, [u8; 4]) {
    let folder = Folder::new();
    folder.run("render checker --size 160x90 -o frame.png", 0);
    let mut picture = folder.picture("frame.png");
    let cpu = std::mem::replace(&mut picture[(70, 50)].0, MAGENTA);
    [(20, 10), (20, 80)].into_iter().for_each(|pixel| picture[pixel].0[3] = 200);
    [(5, 60), (150, 60), (90, 70)].into_iter().for_each(|pixel| picture[pixel].0[1] ^= 1);
    picture.save(folder.path("frame.png")).unwrap();
    folder.run("checker --image frame.png", 1);
    (folder, cpu)
}

pub fn the_views_show_a_failure(browser: &mut Browser) {
    let (folder, [r, g, b, a]) = three_wrong_pixels();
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

    browser.press("Escape");
    browser.hover([pointer[0] + 48.0, pointer[1] - 24.0]);
    assert_holds(&browser.text("#readout"), &["72, 49", "identical"]);
    browser.hover(pointer);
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

    browser.click("[data-name=identical]");
    browser.mouse("mouseWheel", pointer, json!({ "deltaX": 0, "deltaY": -200 }));
    browser.wait_for("$('#zoom').value === '4800%'");
    ["4", "n", "-", "ArrowRight", "ArrowUp"].iter().for_each(|key| browser.press(key));
    assert_eq!([browser.text("#zoom"), browser.text("#place")], ["2400%", "21, 79"]);
    browser.assert_quiet();
}

/// Walks the readout over whole frames with the keys, and compares it with the verdict.
pub fn every_value_is_exact(browser: &mut Browser) {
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

pub fn the_chosen_pixel_stays_whatever_the_mouse_does(browser: &mut Browser) {
    let (folder, _) = three_wrong_pixels();
    open(browser, &folder);
    let [left, right] = [[0.1, 0.1], [0.9, 0.9]].map(|shares| browser.place("canvas", shares));
    let expect = |browser: &mut Browser, place: &str, sought: &str| {
        assert_eq!([browser.text("#place"), browser.text("#sought")], [place, sought]);
    };

    browser.press("w");
    browser.hover(left);
    assert_holds(&browser.text("#peek"), &["CPU", "Image"]);
    browser.click("#zoom-in");
    browser.click("#zoom-in");
    assert_eq!(
        (browser.text("#zoom"), shown(browser, [0.625, 0.5])),
        ("6400%".into(), json!(MAGENTA[..3]))
    );
    expect(browser, "70, 50", "2 of 3 failing");

    browser.click("[data-name=rounding]");
    for (key, place, sought) in [
        ("n", "5, 60", "1"),
        ("n", "150, 60", "2"),
        ("1", "150, 60", "2"),
        ("n", "90, 70", "3"),
        ("p", "150, 60", "2"),
    ] {
        browser.hover(left);
        browser.press(key);
        browser.hover(right);
        expect(browser, place, &format!("{sought} of 3 rounding"));
    }
    browser.check("$('[data-name=rounding]').ariaPressed === 'true' && !$('#split').hidden");
    browser.click("[data-name=rounding]");
    for (button, place, sought) in
        [("#next", "20, 80", "3"), ("#next", "20, 10", "1"), ("#previous", "20, 80", "3")]
    {
        browser.click(button);
        expect(browser, place, &format!("{sought} of 3 failing"));
    }

    browser.click("#fit");
    browser.click("#unpin");
    browser.hover(right);
    let hovered = browser.text("#place");
    browser.drag(right, right);
    browser.hover(left);
    assert!(hovered != "20, 80" && browser.text("#place") == hovered, "{hovered}");
    browser.assert_quiet();
}

pub fn fingers_pan_and_pinch(browser: &mut Browser) {
    let (folder, _) = three_wrong_pixels();
    browser.resize([390, 844]);
    open(browser, &folder);
    browser.value("$('canvas').scrollIntoView({ block: 'center' })");
    let (scrolled, [x, y]) = (browser.value("scrollY"), browser.place("canvas", [0.25, 0.5]));
    let tapped = |browser: &mut Browser| {
        browser.touch(&[[x, y]], &[[x, y]]);
        let place = browser.text("#place");
        Vec::from_iter(place.split(", ").map(|number| number.parse::<f64>().unwrap()))
    };
    let zoom = |browser: &mut Browser| {
        browser.text("#zoom").replace('%', "").parse::<f64>().unwrap() / 100.0
    };

    let (fitting, before) = (zoom(browser), tapped(browser));
    browser.touch(&[[x, y - 20.0], [x, y + 20.0]], &[[x, y - 80.0], [x, y + 80.0]]);
    let close = zoom(browser);
    assert!((close / fitting - 4.0).abs() < 0.05, "{fitting} to {close}");
    browser.touch(&[[x, y]], &[[x + 40.0, y - 80.0]]);
    let after = tapped(browser);
    for (axis, moved) in [-40.0, 80.0].into_iter().enumerate() {
        assert!(
            (after[axis] - before[axis] - moved / close).abs() <= 1.0,
            "{before:?} to {after:?}"
        );
    }
    assert_eq!(browser.value("scrollY"), scrolled);
    browser.screenshot("phone", "light");

    browser.press("0");
    browser.touch(&[[x, y]], &[[x, y + 80.0]]);
    browser.wait_for(&format!("scrollY < {scrolled}"));
    browser.resize(LAPTOP);
    browser.assert_quiet();
}
