// Showing one section at a time, and the keys.

const COPIED_MS = 1500;

const viewer = new Viewer();
/** @type {HTMLElement[]} */
const sections = findAll('main > section');
/** @type {HTMLElement} */
let shown = document.body;
/** @type {Map<HTMLElement, number>} How far each section was scrolled when it was left. */
const scrolled = new Map();

/** Shows the section that the address names, or else the first failure, or a lone scene, or the overview. */
async function route() {
  const first = sections.length === 2 || sections[1]?.dataset.verdict !== 'pass' ? sections[1] : null;
  const section = sections.find(({ id }) => `#${id}` === location.hash) ?? first ?? sections[0];
  if (section === shown) return;
  scrolled.set(shown, scrollY);
  shown = section;
  document.title = `${section.dataset.title} · harness`;
  for (const each of sections) each.hidden = each !== section;
  for (const link of findAll('nav a')) link.ariaCurrent = link.hash === `#${section.id}` ? 'page' : null;
  find('nav [aria-current]').scrollIntoView({ block: 'nearest', inline: 'nearest' });
  scrollTo(0, scrolled.get(section) ?? 0);

  const packed = find('script', section);
  if (!packed || section.contains(viewer.element)) return;
  const frames = await Frames.unpack(JSON.parse(packed.textContent));
  if (section === shown) viewer.open(section, frames);
}

/** @param {number} step */
function goToSection(step) {
  location.hash = sections[clamp(sections.indexOf(shown) + step, 0, sections.length - 1)].id;
  // At once, as the next key may come before the event does.
  route();
}

/** What a key does, if anything. @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionOf({ key, shiftKey, target }) {
  /** @type {Record<string, () => void>} */
  const actions = { j: () => goToSection(1), k: () => goToSection(-1) };
  if (shown.contains(viewer.element)) {
    /** @type {Record<string, string>} */
    const buttons = {
      w: '#worst', p: '#previous', n: shiftKey ? '#previous' : '#next', escape: '#unpin',
      0: '#fit', '-': '#zoom-out', '+': '#zoom-in', '=': '#zoom-in',
    };
    findAll('#modes button').forEach(({ value }, index) => { buttons[index + 1] = `[value=${value}]`; });
    for (const [name, selector] of Object.entries(buttons)) {
      actions[name] = () => {
        find(selector).click();
        // The arrows then go on from there.
        viewer.stage.canvas.focus();
      };
    }
    // A slider has its own use for the arrows, and an account scrolls with them.
    if (!(target instanceof Element && target.closest('input, .account'))) {
      const far = shiftKey ? 10 : 1, steps = { left: [-far, 0], right: [far, 0], up: [0, -far], down: [0, far] };
      for (const [name, [x, y]] of Object.entries(steps)) actions[`arrow${name}`] = () => viewer.stage.moveBy([x, y]);
    }
  }
  return actions[key.toLowerCase()];
}

addEventListener('keydown', (event) => {
  const action = actionOf(event);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

for (const button of findAll('.command button')) {
  button.onclick = async () => {
    const command = button.previousElementSibling;
    getSelection()?.selectAllChildren(command);
    // A page from a plain http server has no clipboard.
    const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    button.textContent = isCopied ? 'Copied' : 'Selected';
    setTimeout(() => { button.textContent = 'Copy'; }, COPIED_MS);
  };
}

for (const details of findAll('details')) {
  details.ontoggle = () => details.open && find('.history', details).focus({ preventScroll: true });
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', route);
route();
