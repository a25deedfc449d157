//! The HTML page, as text and in a browser.

use crate::sandbox::{Sandbox, call, finish};

const HOSTILE: &str = "</script><img src=x onerror=\"document.title='taken'\">";

fn hostile_page(sandbox: &Sandbox) -> String {
    sandbox
        .write("new/evil.opt.yaml", call(false, "evil.c:1:1", HOSTILE, "g"))
        .write("project/evil.c", HOSTILE);
    sandbox.ok("report new --base old --source-root project -o page.html");
    sandbox.text("page.html")
}

#[test]
fn the_page_is_whole_and_its_names_stay_text() {
    let page = hostile_page(&Sandbox::new());
    assert!(page.find("Changes since old") < page.find("<h2>Reasons") && page.contains(">LOST<"));
    assert!(page.contains("return clamp((a + b) / 2);"));
    assert!(!page.contains("<img") && page.matches("onerror").count() >= 2);
    assert!(!page.contains("http://") && !page.contains("https://"));
}

#[test]
fn a_page_that_is_cut_says_so() {
    let sandbox = Sandbox::new();
    sandbox.ok("report new --limit 2 -o page.html");
    assert!(sandbox.text("page.html").contains("The top 2 of "));
}

#[test]
#[ignore = "needs chromium"]
fn the_page_filters_sorts_and_links_in_a_browser() {
    let sandbox = Sandbox::new();
    let actions = r#"<script>
        const filter = document.getElementById("filter"), table = document.getElementById("site-table");
        filter.value = "TooCostly clamp";
        filter.dispatchEvent(new Event("input"));
        table.querySelector("th").click();
        table.querySelector("th").click();
        const shown = [...table.tBodies[0].rows].filter((row) => !row.hidden);
        shown[0].querySelector("a").click();
        const opened = document.querySelector("details[open] summary").textContent;
        document.body.textContent = [document.title, document.images.length, ...shown.map((row) => row.cells[0].textContent), opened].join("|");
    </script>"#;
    sandbox.write("page.html", hostile_page(&sandbox) + actions);
    let mut chromium = sandbox.command("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // Chromium refuses to start as root with its sandbox on.
    chromium.args((sandbox.shell("id -u").out.trim() == "0").then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let done = finish(chromium.arg("--dump-dom").arg(sandbox.path("page.html")));
    assert!(done.out.contains("optstat: new|0|image.c:24:12|image.c:20:21|image.c<"), "{done:?}");
}
