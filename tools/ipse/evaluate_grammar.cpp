#include "parser.hpp"

namespace ipse::cli {

void Parser::add_evaluate_command() {
  Protocol& protocol = request_.protocol;
  CLI::App* evaluating = command("evaluate", evaluate, "Measure error rates on a data set",
                                 "evaluate manifest.csv --split test --scores scores.csv");
  evaluating
      ->add_option("DATASET", request_.names, "A manifest, or a folder with a sub-folder a person")
      ->required();
  add_dataset_options(evaluating);
  add_policy(evaluating);
  CLI::Option* gluing =
      evaluating
          ->add_option("--virtual-people", protocol.virtual_people,
                       "Glue N people together from the traits of one set or more")
          ->type_name("N")
          ->check(CLI::PositiveNumber);
  evaluating->add_option("--seed", protocol.seed, "For that gluing [1]")
      ->type_name("N")
      ->needs(gluing);
  evaluating
      ->add_option("--references", protocol.references,
                   "Enrol each subject's first N samples [compare every pair]")
      ->type_name("N")
      ->check(CLI::Range(1UZ, max_references));
  evaluating->add_flag("--cross-session", protocol.cross_session,
                       "Leave out trials within a session");
  evaluating->add_option("--by", protocol.by, "Also report by this column")->type_name("COLUMN");
  evaluating->add_option("--scores", protocol.scores, "Write every trial as CSV")
      ->type_name("FILE");

  evaluating
      ->add_option("--spoof-scores", protocol.spoof_scores, "Write each sample's spoof probability")
      ->type_name("FILE");

  CLI::Option* taking_over =
      evaluating
          ->add_flag("--takeovers", request_.takeovers,
                     "Measure monitor on streams where someone else takes over")
          ->needs("--references")
          ->excludes("--scores", "--spoof-scores", "--by", "--virtual-people", "--cross-session");
  add_idle(evaluating);
  evaluating->get_option("--idle")->needs(taking_over);
}

void Parser::check_evaluation() const {
  if (request_.names.size() > 1 && request_.protocol.virtual_people == 0) {
    refuse("several data sets need --virtual-people");
  }
}

}  // namespace ipse::cli
