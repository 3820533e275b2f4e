#include "evaluation/report/page.hpp"

#include <format>
#include <ranges>

#include "evaluation/report/charts.hpp"
#include "evaluation/report/wording.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_unusable_shown = 200;

// The systems' colours are after Okabe and Ito's, which the colour-blind can tell apart.
constexpr std::string_view style_sheet = R"css(
:root{color-scheme:light dark;--ink:#1c2430;--soft:#5b6675;--rule:#e1e5ea;--card:#fff;--page:#f5f6f8}
@media(prefers-color-scheme:dark){
:root{--ink:#e6e9ee;--soft:#9aa5b4;--rule:#323a46;--card:#1b2027;--page:#12161b}}
body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--page);margin:0 auto;
max-width:1120px;padding:24px 16px 48px}
h1{font-size:26px;margin:0 0 6px}h2{font-size:19px;margin:32px 0 12px}h3{font-size:15px;margin:0 0 6px}
h1,h2,h3,li,.names td{overflow-wrap:anywhere}
p,figcaption,small,.notes,.topic th{color:var(--soft)}figcaption,small,.card p{font-size:13px}
.notes{list-style:none;margin:0 0 18px;padding:0}.notes li::first-letter{text-transform:uppercase}
.row{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(100%,420px),1fr))}
.tiles{grid-template-columns:repeat(auto-fit,minmax(min(100%,230px),1fr))}
figure,.card{background:var(--card);border:1px solid var(--rule);border-radius:8px;margin:0;
padding:14px 16px;overflow-x:auto;break-inside:avoid}
body>.card{margin-bottom:14px}.tiles .card{border-top:4px solid var(--c)}
.big{font-size:30px;font-weight:600;line-height:1.2}.tiles p{margin:2px 0}
svg{width:100%;display:block}text{font-size:12px;fill:var(--soft);text-anchor:middle}
.end{text-anchor:end}.grid{stroke:var(--rule)}.axis{stroke:var(--soft);fill:none}
.line{fill:none;stroke:var(--c);stroke-width:2;stroke-linejoin:round}
.line.dashed{stroke-dasharray:4 4;stroke-width:1.3}
.line.filled{fill:var(--c);fill-opacity:.3;stroke-width:1.2}
.legend{display:flex;flex-wrap:wrap;gap:2px 16px;list-style:none;margin:4px 0;padding:0;font-size:13px}
.legend li::before{content:"";display:inline-block;width:18px;margin:0 6px 3px 0;
border-top:3px solid var(--c)}.legend .dashed::before{border-top:2px dashed var(--c)}
.c0,.genuine{--c:#1f83c4}.c1,.impostor{--c:#d55e00}.c2{--c:#009e73}.c3,.attack{--c:#cc79a7}
.c4{--c:#e69f00}.c5{--c:#56b4e9}.c6{--c:#8a63d2}.c7,.guide{--c:#8892a0}
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
th,td{border-bottom:1px solid var(--rule);padding:4px 10px;text-align:left;vertical-align:baseline}
tbody th{font-weight:400}tbody tr:last-child>*{border:0}td small{white-space:nowrap}
.topic th{font-size:12px;font-weight:600;letter-spacing:.04em;padding-top:16px;text-transform:uppercase}
.names{font-size:13px}.names td:first-child{white-space:nowrap}.names small{white-space:normal}
summary{cursor:pointer;font-weight:600}
)css";

std::string html_cell(const ReportTable::Cell& cell) {
  const std::string value = as_html(cell.text) + (cell.rough ? "*" : "");
  return cell.interval.empty() ? value
                               : std::format("{} <small>({})</small>", value, cell.interval);
}

std::string html_table(const ReportTable& table) {
  std::string html = R"(<div class="card"><table><thead><tr>)";
  for (const ReportTable::Cell& cell : table.rows[0]) {
    html += std::format("<th>{}</th>", html_cell(cell));
  }
  html += "</tr></thead><tbody>\n";
  for (const auto& row : table.rows | std::views::drop(1)) {
    html += row.size() == 1 ? std::format(R"(<tr class="topic"><th colspan="{}">{}</th>)",
                                          table.rows[0].size(), html_cell(row[0]))
                            : std::format("<tr><th>{}</th>", html_cell(row[0]));
    for (const ReportTable::Cell& cell : row | std::views::drop(1)) {
      html += std::format("<td>{}</td>", html_cell(cell));
    }
    html += "</tr>\n";
  }
  html += "</tbody></table>";
  if (!table.remark.empty()) html += std::format("<p>{}</p>", as_html(table.remark));
  return html + "</div>\n";
}

std::string html_list(auto&& lines) {
  std::string html;
  for (const std::string& line : lines) {
    html += std::format("<li>{}</li>\n", as_html(line));
  }
  return html;
}

/// Each system's leading measure.
std::string headlines(const Report& report) {
  std::string html;
  std::size_t place = 0;
  for (const Figures& figures : report.figures) {
    if (!figures.group.empty()) continue;
    const std::string colour = colour_of_system(place++);
    if (figures.measures.empty()) continue;
    const Measure& measure = figures.measures.front();
    const ReportTable::Cell cell = cell_of(&measure);
    html +=
        std::format(R"(<div class="card {}"><h3>{}</h3><div class="big">{}{}</div><p>{}{}{}</p>)"
                    "<p>{} genuine and {} impostor trials</p></div>\n",
                    colour, as_html(figures.system), cell.text, cell.rough ? "*" : "",
                    as_html(measure.label), cell.interval.empty() ? "" : ", likely ", cell.interval,
                    shown_count(figures.genuine_trials), shown_count(figures.impostor_trials));
  }
  return std::format("<div class=\"row tiles\">{}</div>\n", html);
}

std::string worst_trials(const Curves& system) {
  constexpr std::array titles{"Lowest genuine scores", "Highest impostors' scores",
                              "Highest forgeries' and attacks' scores"};
  std::string html;
  for (const auto& [title, mistakes] : std::views::zip(titles, system.worst)) {
    if (mistakes.empty()) continue;
    html += std::format(R"(<div class="card"><h3>{}</h3><table class="names"><thead><tr>)"
                        "<th>Score</th><th>Reference</th><th>Probe</th></tr></thead><tbody>\n",
                        title);
    for (const auto& [claimed, reference, person, probe, score] : mistakes) {
      const auto side = [](const std::string& key, const std::string& whose) {
        if (key.contains(whose)) return as_html(key);
        return std::format("{} <small>{}</small>", as_html(key), as_html(whose));
      };
      html += std::format("<tr><td>{:.4g}</td><td>{}</td><td>{}</td></tr>\n", score,
                          side(reference, claimed), side(probe, person));
    }
    html += "</tbody></table></div>\n";
  }
  return html;
}

std::string section(std::string_view heading, const std::string& cards) {
  if (cards.empty()) return {};
  return std::format("<h2>{}</h2>\n<div class=\"row\">{}</div>\n", as_html(heading), cards);
}

}  // namespace

std::string html_page(std::string_view title, const Report& report,
                      std::span<const Curves> systems) {
  std::string html = std::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Ipse: {0}</title><style>{1}</style></head><body>
<h1>Evaluation of {0}</h1><ul class="notes">{2}</ul>
)",
      as_html(title), style_sheet, html_list(report.notes));
  html += headlines(report);
  html += section("Curves", draw(det_chart(systems)) + draw(roc_chart(systems)) +
                                draw(calibration_chart(systems)) + draw(cmc_chart(systems)));
  html +=
      "<h2>Figures</h2><p>Intervals are of 95%, from resampling people. "
      "A rate marked * is rough: it rests on fewer than 30 errors.</p>\n";
  for (const ReportTable& table : tables_of(report)) {
    html += html_table(table);
  }
  for (const Curves& system : systems) {
    html += section("Trials of " + system.system, draw(score_chart(system)) + worst_trials(system));
  }
  if (!report.unusable.empty()) {
    html += std::format(
        R"(<h2>Unusable samples</h2><details class="card"><summary>{} of {}</summary><ul>{}</ul>)"
        "</details>\n",
        shown_count(std::min(report.unusable.size(), most_unusable_shown)),
        shown_count(report.unusable.size()),
        html_list(report.unusable | std::views::take(most_unusable_shown)));
  }
  return html + "</body></html>\n";
}

}  // namespace ipse
