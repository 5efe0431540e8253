// The document as HTML in UTF-8, with what open shadow roots show in the place where they show it.

const VOID_OR_RAW = new Set(("area base br col embed hr img input link meta source track wbr " +
  "script style template textarea title iframe").split(" "));

const escapeText = text =>
  text.replace(/[&<"]/g, c => ({"&": "&amp;", "<": "&lt;", "\"": "&quot;"})[c]);

function* allElements(root) {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) {
      yield* allElements(element.shadowRoot);
    }
  }
}

function shownChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (element.shadowRoot || element).childNodes;
}

// Cloning would run the constructors of custom elements, so tags are written here.
function flatten(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    return node.nodeType === Node.TEXT_NODE ? escapeText(node.data) : "";
  }
  const name = node.localName;
  if (VOID_OR_RAW.has(name)) {
    return node.outerHTML;
  }
  const attributes = Array.from(node.attributes, a => ` ${a.name}="${escapeText(a.value)}"`);
  const content = Array.from(shownChildren(node), flatten);
  return `<${name}${attributes.join("")}>${content.join("")}</${name}>`;
}

function serialise(hasShadowRoots) {
  const root = document.documentElement;
  if (!root) {
    return "";
  }
  for (const element of root.querySelectorAll("noscript")) {
    element.remove();
  }
  const declarations = "meta[charset], meta[http-equiv=content-type i]";
  for (const meta of document.characterSet === "UTF-8" ? [] : root.querySelectorAll(declarations)) {
    meta.removeAttribute("http-equiv");
    meta.setAttribute("charset", "utf-8");
  }
  for (const link of document.links) {
    passedLinks.delete(link.href);
  }
  (document.body || root).append(...[...passedLinks.values()].filter(link => !link.isConnected));

  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const html = doctype + (hasShadowRoots ? flatten(root) : root.outerHTML);
  return html.replace(/\0/g, "").toWellFormed();
}
