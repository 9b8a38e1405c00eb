// As much of a browser's document as the figures' scripts use. `embedded` holds the JSON that the page has in its elements.

class FigureElement {
  constructor(tag) {
    Object.assign(this, { tag, attributes: {}, children: [] });
  }

  setAttribute(name, value) {
    this.attributes[name] = String(value);
  }

  append(child) {
    this.children.push(child);
  }
}

const document = {
  createElementNS: (namespace, tag) => new FigureElement(tag),
  getElementById: (id) => ({ textContent: embedded[id] }),
  createElement: () => ({ getContext() {} }), // For the ruler of chart.js. A figure measures its text without it.
};
const getComputedStyle = () => ({ getPropertyValue() {} });

function exportedFigure(choice) {
  try {
    const { drawing, omissions } = composeFigure(JSON.parse(choice));
    return JSON.stringify({ drawing, omissions });
  } catch (error) {
    if (error instanceof FigureError) return JSON.stringify({ error: error.message });
    throw error;
  }
}
