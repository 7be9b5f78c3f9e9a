// Keeps unsaved edits in the browser, at every key. A tab's own come first; the shared copy outlives the tab.
window.drafts = {
  stores: () => [sessionStorage, localStorage],
  largest: 900_000, // bytes that the connection carries at once

  kept(key) {
    return JSON.parse(this.stores().map((store) => store.getItem(key)).find(Boolean) ?? "null");
  },

  // From now on, edits are of this version of the file, which has this text.
  follow(key, version, saved) {
    Object.assign(this, { key, version, saved });
    this.forget(key, saved);
    if (this.id) this.keep(this.id);
  },

  // Says whether the text differs from the file.
  keep(id) {
    this.id = id;
    const text = getElement(id).editor.state.doc.toString();
    const kept = JSON.stringify({ text, version: this.version });
    const own = JSON.parse(sessionStorage.getItem(this.key) ?? "null");
    try {
      if (new Blob([kept]).size > this.largest) throw new RangeError();
      if (text !== this.saved) this.stores().forEach((store) => store.setItem(this.key, kept));
      else if (own) this.forget(this.key, own.text);
      window.onbeforeunload = null;
    } catch {
      window.onbeforeunload = (event) => event.preventDefault(); // there is no room, so the browser should ask
    }
    return text !== this.saved;
  },

  forget(key, text) {
    for (const store of this.stores()) {
      if (JSON.parse(store.getItem(key) ?? "null")?.text === text) store.removeItem(key);
    }
  },

  async editor(id) {
    while (!getElement(id)?.editor) await new Promise((resolve) => setTimeout(resolve, 20));
    return getElement(id).editor;
  },

  async text(id) {
    const text = (await this.editor(id)).state.doc.toString();
    return new Blob([JSON.stringify(text)]).size > this.largest ? null : text;
  },

  async replace(id, text) {
    const editor = await this.editor(id);
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
  },

  async reveal(id, number) {
    const editor = await this.editor(id);
    document.querySelector(".halves").classList.remove("alone");
    const line = editor.state.doc.line(Math.min(number, editor.state.doc.lines));
    editor.dispatch({ selection: { anchor: line.to } });
    editor.focus();
    getElement(id).revealLine(line.number);
  },
};
