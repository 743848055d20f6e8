// Checks of a page or frame, for Playwright and Puppeteer alike.
import axe from "axe-core";

export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1200, height: 800 };

/** Returns the texts that extend beyond their card or the screen. */
export function findOverflowingText(frame) {
  return frame.$$eval(".card :is(text, b, bdi, td, .badge)", (elements) => {
    const overflows = (element) => {
      const box = element.getBoundingClientRect();
      const card = element.closest(".card").getBoundingClientRect();
      return box.width > 0 && (box.left < card.left || box.right > Math.min(card.right, innerWidth));
    };
    return elements.filter(overflows).map((element) => element.textContent);
  });
}

/** Returns axe-core's violations, each as its rule and the first element that breaks it. */
export async function findAccessibilityViolations(frame, disabledRules = []) {
  await frame.evaluate(axe.source);
  const rules = Object.fromEntries(disabledRules.map((rule) => [rule, { enabled: false }]));
  const { violations } = await frame.evaluate((options) => axe.run(options), { rules, preload: false });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export function expandAllDetails(frame) {
  return frame.$$eval("details", (elements) => elements.forEach((element) => (element.open = true)));
}
