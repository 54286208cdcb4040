//! Headless Chromium, driven through its DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads descriptor 3 and writes 4. Its sandbox does not start as root.
const LAUNCH: &str = r#"exec "${CHROMIUM:-chromium}" --headless --no-sandbox --disable-gpu \
    --disable-dev-shm-usage --disable-background-networking --disable-component-update \
    --disable-smooth-scrolling \
    --remote-debugging-pipe --user-data-dir="$1" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub const LAPTOP: [u32; 2] = [1280, 800];

/// What scripts can use.
const PRELUDE: &str =
    "const $ = (it) => document.querySelector(it), $$ = (it) => [...document.querySelectorAll(it)],
    box = (it) => (it.getBoundingClientRect ? it : $(it)).getBoundingClientRect();";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn new() -> Self {
        let profile = TempDir::new().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", LAUNCH, "sh"]).arg(profile.path());
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };

        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Runtime", "Log", "Network", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call(
            "Browser.grantPermissions",
            json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
        );
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.resize(LAPTOP);
        browser
    }

    /// A narrow screen is a phone's, and is touched.
    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        let is_phone = width < 500;
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call(
            "Emulation.setTouchEmulationEnabled",
            json!({ "enabled": is_phone, "maxTouchPoints": 2 }),
        );
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If Chromium has gone, reading says so.
        _ = self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert_eq!(message["error"], Value::Null, "{request}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert!(
            bytes.pop().is_some(),
            "Chromium is not running: install `chromium`, or set CHROMIUM"
        );
        serde_json::from_slice(&bytes).unwrap()
    }

    pub fn open(&mut self, page: &Path) {
        self.events.clear();
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// The value of some JavaScript.
    #[track_caller]
    pub fn value(&mut self, script: &str) -> Value {
        let script = format!("{{ {PRELUDE} {script} }}");
        let options = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", options);
        assert_eq!(reply["exceptionDetails"], Value::Null, "{script}");
        reply["result"]["value"].take()
    }

    /// Some JavaScript must be true.
    #[track_caller]
    pub fn check(&mut self, condition: &str) {
        assert_eq!(self.value(condition), true, "{condition}");
    }

    /// Waits for some JavaScript to be true, for half a minute at most.
    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        self.value(&format!(
            "new Promise((done, fail) => {{
                const poll = () => ({condition}) ? done() : setTimeout(poll, 5);
                poll();
                setTimeout(fail, 30000);
            }})"
        ));
    }

    /// What an element shows, with single spaces.
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.value(&format!("$({selector:?}).innerText"));
        text.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The place that is some shares of the way across and down an element.
    pub fn place(&mut self, selector: &str, [across, down]: [f64; 2]) -> [f64; 2] {
        let it = self.value(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        let number = |key: &str| it[key].as_f64().unwrap();
        [number("x") + across * number("width"), number("y") + down * number("height")]
    }

    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], more: Value) {
        let mut event = more;
        (event["type"], event["x"], event["y"]) = (kind.into(), x.into(), y.into());
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn hover(&mut self, place: [f64; 2]) {
        self.mouse("mouseMoved", place, json!({}));
    }

    /// Puts a finger at each of `from`, moves them to `to`, and lifts them.
    pub fn touch(&mut self, from: &[[f64; 2]], to: &[[f64; 2]]) {
        for (kind, places) in [("touchStart", from), ("touchMove", to), ("touchEnd", &[])] {
            let points = (0..).zip(places).map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y }));
            let event = json!({ "type": kind, "touchPoints": points.collect::<Value>() });
            self.call("Input.dispatchTouchEvent", event);
        }
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.hover(from);
        for (kind, place) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            self.mouse(kind, place, json!({ "button": "left", "clickCount": 1 }));
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.value(&format!("$({selector:?}).scrollIntoView({{ block: 'nearest' }})"));
        let middle = self.place(selector, [0.5; 2]);
        self.drag(middle, middle);
    }

    pub fn press(&mut self, key: &str) {
        // The browser itself scrolls by the code alone.
        let scrolling = [("PageDown", 34), ("ArrowRight", 39), ("ArrowDown", 40)];
        let code = scrolling.iter().find(|it| it.0 == key).map_or(0, |it| it.1);
        let event = json!({ "type": "keyDown", "key": key, "windowsVirtualKeyCode": code });
        self.call("Input.dispatchKeyEvent", event);
    }

    /// Leaves a picture in `target/tmp`, for people to look at.
    pub fn screenshot(&mut self, name: &str, scheme: &str) {
        let feature = json!({ "name": "prefers-color-scheme", "value": scheme });
        self.call("Emulation.setEmulatedMedia", json!({ "features": [feature] }));
        let picture = self.call("Page.captureScreenshot", json!({ "optimizeForSpeed": true }));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("report-{name}.png"));
        std::fs::write(path, BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap())
            .unwrap();
    }

    /// Since the page was opened, it has logged nothing, opened no dialog, and asked for no other file.
    #[track_caller]
    pub fn assert_quiet(&self) {
        let noisy = [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ];
        let noise =
            self.events.iter().find(|event| noisy.iter().any(|&name| event["method"] == name));
        assert_eq!(noise, None);
        let urls =
            self.events.iter().filter_map(|event| event["params"]["request"]["url"].as_str());
        let urls: Vec<_> = urls.filter(|url| !url.starts_with("data:")).collect();
        assert!(matches!(urls[..], [page] if page.ends_with("/index.html")), "{urls:?}");
    }
}

impl Drop for Browser {
    /// Waiting closes its pipe, at which Chromium exits.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
