"use strict";
(() => {
  // plugin/hosts/dsh/web/view.ts
  var VIEW_PATH = "/api/toolcall-guard";

  // plugin/hosts/dsh/web/client.ts
  var NAME = "toolcall-guard";
  var SLOT = "conversation.input.dock";
  var POLL_MS = 1e3;
  var EMPTY = { notices: [] };
  var STYLES = {
    dock: {
      boxSizing: "border-box",
      width: "calc(100% - 2 * var(--dsh-composer-side-clearance, 0px))",
      maxWidth: "var(--dsh-composer-card-max-width)",
      margin: "0 auto",
      padding: "0 12px",
      fontSize: 12,
      lineHeight: "18px",
      color: "var(--dsw-alias-label-tertiary)"
    },
    notices: { maxHeight: "30vh", overflowY: "auto" },
    notice: {
      display: "flex",
      alignItems: "flex-start",
      gap: 8,
      marginBottom: 6,
      padding: "6px 10px",
      borderRadius: 8,
      background: "var(--dsw-alias-state-warn-tertiary)",
      color: "var(--dsw-alias-label-primary)",
      overflowWrap: "anywhere"
    },
    dismiss: {
      marginLeft: "auto",
      border: 0,
      background: "none",
      color: "inherit",
      cursor: "pointer"
    },
    line: { overflow: "hidden", textOverflow: "ellipsis", whiteSpace: "nowrap" }
  };
  async function fetchView(session, dismiss) {
    const query = new URLSearchParams({ session, ...dismiss && { dismiss: String(dismiss) } });
    try {
      const response = await fetch(`.${VIEW_PATH}?${query}`, { method: dismiss ? "POST" : "GET" });
      return response.ok ? await response.json() : EMPTY;
    } catch {
      return void 0;
    }
  }
  function watch(session, show) {
    let stopped = false;
    async function poll() {
      const view = stopped || document.hidden ? void 0 : await fetchView(session);
      if (stopped) return;
      if (view) show(view);
      setTimeout(poll, POLL_MS);
    }
    show(EMPTY);
    poll();
    return () => {
      stopped = true;
    };
  }
  function dockFor({ createElement: element, useState, useEffect }) {
    return function Dock({ sessionId: session }) {
      const [{ line, notices }, show] = useState(EMPTY);
      useEffect(() => watch(session, show), [session]);
      if (!line && notices.length === 0) return null;
      const noticeRow = ({ id, text }) => {
        const onClick = () => fetchView(session, id).then((view) => view && show(view));
        const button = { type: "button", "aria-label": "Dismiss", style: STYLES.dismiss, onClick };
        return element("div", { key: id, style: STYLES.notice }, text, element("button", button, "\xD7"));
      };
      return element(
        "section",
        { "aria-label": NAME, style: STYLES.dock },
        element(
          "div",
          { role: "status", style: STYLES.notices },
          notices.toReversed().map(noticeRow)
        ),
        line && element("div", { title: line, style: STYLES.line }, `${NAME}: ${line}`)
      );
    };
  }
  function fillSlot(slots, react) {
    const entry = { name: SLOT, id: NAME, order: -10, inject: (sessionId) => ({ sessionId }) };
    slots.inject(SLOT, () => slots.register(entry, dockFor(react)));
  }
  function unlessBroken(work) {
    try {
      work();
    } catch (error) {
      console.warn(`${NAME}: notices cannot be shown in this page`, error);
    }
  }
  window.__ModuleLoader__?.load({
    id: NAME,
    // DSH's page does not start while a plugin fails or waits for a service, so this one does neither.
    factory: (load) => ({
      apply: (context) => unlessBroken(
        () => context.inject(
          ["slots"],
          ({ slots }) => unlessBroken(() => fillSlot(slots, load("react")))
        )
      )
    })
  });
})();
