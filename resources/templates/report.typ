// All text arrives as JSON strings, which Typst shows as they are and never reads as markup.
#let report = json(bytes(sys.inputs.page))
#let muted = rgb("#59636e")
#let rule = 0.5pt + rgb("#dfe3e8")

#set document(title: report.title)
#set text(font: report.fonts, size: 9pt, fill: rgb("#1c2128"), lang: "en", ligatures: false)
#set par(leading: 0.6em)
#set page(paper: "a4", margin: (x: 20mm, y: 20mm), footer: context text(size: 7.5pt, fill: muted)[
  #report.title #h(1fr) #counter(page).display("1 / 1", both: true)
])
#show heading: it => block(width: 100%, above: 20pt, below: 10pt, stroke: (bottom: rule), inset: (bottom: 5pt),
  sticky: true, text(size: 12.5pt, it.body))
// A long name without spaces may break anywhere rather than run off the page.
#show regex("\S{28,}"): it => it.text.clusters().map(box).join()

#let caption(it) = block(above: 14pt, below: 5pt, sticky: true,
  text(fill: muted, it.label) + h(6pt) + text(weight: "bold", it.title))

#let cell(it) = {
  let small = text(size: 7pt, fill: muted, it.caption)
  if it.swatch != none { box(circle(radius: 2.8pt, fill: rgb(it.swatch))) + h(4pt) }
  if it.caption != "" and it.numeric { small + h(4pt) }
  text(weight: if it.strong { "bold" } else { "regular" }, ..if it.muted { (fill: muted) }, it.text)
  if it.caption != "" and not it.numeric { h(4pt) + small }
}

#let listing(it) = block(breakable: it.rows.len() > 12, {
  let last = it.headers.last()
  caption(it)
  set text(size: if it.headers.len() > 6 { 7.5pt } else { 8.5pt })
  table(
    columns: it.shares.map(share => if share > 0 { share * 1fr } else { auto }),
    align: it.headers.map(header => if header.numeric { right } else { left }),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { rule }),
    inset: (x, _) => (left: if x > 0 and last.numeric and it.headers.len() < 7 { 20pt } else { 5pt }, right: 5pt, y: 3.5pt),
    table.header(..it.headers.map(header => text(fill: muted, header.text))),
    ..it.rows.flatten().map(each => table.cell(fill: if each.fill != none { rgb(each.fill) }, cell(each))),
  )
})

#let contents = context {
  let entries = query(heading).map(it => link(it.location(),
    it.body + box(width: 1fr, inset: (x: 3pt), text(fill: muted, repeat[.])) + str(it.location().page())))
  block(breakable: false, above: 18pt, {
    block(below: 7pt, text(weight: "bold")[Contents])
    grid(columns: (1fr, 1fr, 1fr), column-gutter: 16pt,
      ..entries.chunks(calc.ceil(entries.len() / 3)).map(own => text(size: 8pt, own.join(linebreak()))))
  })
}

#text(size: 16pt, weight: "bold", report.title)

#for note in report.notes { par(note) }

#for (place, section) in report.sections.enumerate() {
  let words = {
    if section.headline != "" { par(text(size: if place == 0 { 12pt } else { 10pt }, weight: "bold", section.headline)) }
    for sentence in section.sentences { par(sentence) }
  }
  if place == 0 and section.headline != "" {
    block(width: 100%, fill: rgb("#eef5fc"), stroke: (left: 3pt + rgb("#0b62c4")), inset: 12pt, words)
  } else {
    heading(section.title)
    block(sticky: section.sentences.len() == 0, words)
  }
  if section.notes.len() > 0 { block(sticky: section.headline == "", text(size: 8pt, fill: muted, list(..section.notes))) }
  for figure in section.figures {
    block(breakable: false, {
      caption(figure)
      image(bytes(report.figures.at(figure.file)), format: "svg", alt: figure.title)
    })
  }
  for each in section.tables { listing(each) }
  if place == 0 and report.has_contents { contents }
}

#block(breakable: false, above: 20pt, {
  heading("Source")
  table(columns: (auto, 1fr), stroke: none, inset: (x: 6pt, y: 3pt),
    ..report.source.map(((name, value)) => (text(fill: muted, name), value)).flatten())
})
