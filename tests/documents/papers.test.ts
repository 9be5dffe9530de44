// Papers by name, from scripted services.

import { makePdf } from "../support/pdf.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

const FEED = `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"><title>arXiv Query</title>
<entry><id>x</id><published>2017-06-12T17:57:34Z</published><title>Tides &amp;
  Harbours</title><author><name>A. One</name><arxiv:affiliation>Sea</arxiv:affiliation></author><link href="x"/><author><name>B. Two</name></author></entry></feed>`;
const sheet = (number: number) => Array.from({ length: 9 }, (_, line) => `<p>Line ${line + 1} of sheet ${number}. The basin answers the Moon late.</p>`).join("");
const HTML = `<!doctype html><article><h1>Tides</h1>${sheet(1)}<h2>Harbour 2 at dawn</h2>${sheet(2)}<p>The height is <math alttext="h^{2}"><mi>h</mi></math> at most.</p></article>`;

async function services(sandbox: Sandbox) {
  const work = (pdf_url: string | null) => JSON.stringify({ title: "Of <Basins>", publication_year: 2004, authorships: [{ author: { display_name: "C. Three" } }], best_oa_location: pdf_url && { pdf_url } });
  const url = await serve(sandbox, (request, response) => {
    const pages = {
      "/api/query?id_list=1706.03762": FEED,
      "/pdf/1706.03762": makePdf(2),
      "/html/1706.03762": HTML,
      "/pdf/hep-th/9901001": makePdf(1),
      "/works/doi:10.1000/open": work(`${url}/pdf/1706.03762`),
      "/works/doi:10.1000/walled": work(`${url}/html/1706.03762`),
      "/works/doi:10.1000/closed": work(null),
    };
    response.writeHead(pages[request.url] ? 200 : 404).end(pages[request.url]);
  });
  sandbox.configure({ papers: { arxiv_url: url, openalex_url: url } });
  return async (name: string) => {
    const { hole_id } = await sandbox.ctl("open", name);
    const { hole } = await sandbox.api("GET", `/holes/${hole_id}`);
    return () => sandbox.card(hole_id, hole.root_id);
  };
}

test("an arXiv id opens the PDF under its real title, and agents read the HTML version, page by page", async ({ sandbox }) => {
  const open = await services(sandbox);
  const root = await open("https://arxiv.org/abs/1706.03762");
  expect(await root()).toMatchObject({ title: "Tides & Harbours", pdf: { page_count: 2 }, document: { paper: { authors: ["A. One", "B. Two"], year: 2017 } } });
  await expect.poll(async () => (await root()).markdown).toMatch(/<!-- page 2 -->\s+#+ Harbour 2[^]*\$h\^\{2\}\$/);
  expect(await (await open("arxiv:hep-th/9901001"))()).toMatchObject({ title: "Harbour 1 at dawn", pdf: { text: "extracted" } });
  await expect(open("arxiv:1111.11111")).rejects.toThrow("arXiv gave no paper for 1111.11111");
});

test("a DOI opens an open copy, or says that there is none and links to the paper", async ({ sandbox }) => {
  const open = await services(sandbox);
  expect(await (await open("doi:10.1000/open"))()).toMatchObject({ title: "Of <Basins>", pdf: { page_count: 2 }, document: { paper: { year: 2004 } } });
  for (const name of ["walled", "closed"]) {
    const { markdown, pdf } = await (await open(`https://doi.org/10.1000/${name}`))();
    expect([pdf, markdown]).toEqual([undefined, expect.stringMatching(new RegExp(`No open copy.*https://doi.org/10.1000/${name}`))]);
  }
  await expect(open("doi:10.1000/unknown")).rejects.toThrow("OpenAlex gave no paper");
});
