// Reads [[tex, display], …] as JSON, and writes each as SVG and MathML, with the glyphs' outlines.
const LONG = 25; // in ex; a longer formula in the text may break, after the manner of words

async function main() {
  const MathJax = await require("mathjax").init({
    loader: { load: ["input/tex", "output/svg"] },
    tex: {
      packages: { "[-]": ["noundefined"] },
      formatError: (jax, error) => {
        throw new Error(`${error.message}, in the formula ${jax.latex}`);
      },
    },
    svg: { fontCache: "global" },
  });
  const { adaptor, output } = MathJax.startup;
  const html = (node) => adaptor.outerHTML(node);
  const draw = async (tex, display, breaks) => {
    output.options.linebreaks.inline = breaks;
    return html(await MathJax.tex2svgPromise(tex, { display }));
  };
  const formulas = [];
  for (const [tex, display] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
    let svg = await draw(tex, display, false);
    if (!display && svg.match(/width="([\d.]+)ex"/)[1] > LONG) svg = await draw(tex, display, true);
    formulas.push([svg, await MathJax.tex2mmlPromise(tex, { display })]);
  }
  console.log(JSON.stringify({ formulas, glyphs: html(output.fontCache.getCache()) }));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
