// The dialog that offers a link.

import type { Desk } from "./desk.js";
import { byId, setText } from "./dom.js";
import { linkTo } from "./links.js";

/** Some chat programs take no more. */
const LONG_LINK = 2000;

export async function share(desk: Desk): Promise<void> {
  const { open, text } = desk;
  if (!open || text === undefined) throw new Error("a link cannot carry a snapshot; Snapshot (K) saves it");
  const field = byId<HTMLInputElement>("link");
  field.value = await linkTo(open.name, text);
  const count = field.value.length;
  const warnings = [
    count > LONG_LINK &&
      `It has ${count.toLocaleString("en")} letters, and some chat programs cut a link off at 2,000. Save makes a file to send instead.`,
    byId("mistake").textContent && "The text has a mistake, so the link opens it in the editor.",
  ];
  setText(byId("warning"), warnings.filter(Boolean).join(" "));

  const copy = byId("copy");
  setText(copy, "Copy");
  // Safari lets a page write to the clipboard only in the click itself.
  copy.onclick = () => {
    field.select();
    const written = navigator.clipboard?.writeText(field.value) ?? Promise.reject();
    written.then(
      () => setText(copy, "Copied"),
      () => setText(byId("warning"), "This browser will not copy for the page. The link is selected, for you to copy."),
    );
  };
  byId<HTMLDialogElement>("sharing").showModal();
}
