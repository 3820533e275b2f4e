// Each command, and the options that are its own.

#include <array>

#include "parser.hpp"

namespace ipse::cli {

void Parser::add_enrol_command() {
  CLI::App* enrolling = command("enrol", enrol, "Store a person's samples",
                                "enrol alice --face a1.jpg a2.jpg --voice a1.wav");
  enrolling->alias("enroll");
  CLI::Option* id = enrolling->add_option("ID", request_.id, "The person");
  add_samples(enrolling);
  add_preset(enrolling);
  enrolling->add_flag("--add", request_.add, "Add to an enrolled person")
      ->excludes(enrolling->add_flag("--replace", request_.replace,
                                     "Start these traits of an enrolled person afresh"));
  Policy& policy = request_.options.policy;
  enrolling->add_flag("--unique", policy.unique, "Refuse someone who is enrolled under another ID");
  enrolling->add_flag("--renewable", policy.renewable,
                      "Keep embeddings under a keyed rotation too");
  CLI::Option* many = option(enrolling, "--dataset", request_.names, "DATASET",
                             "Enrol everyone in a manifest or a folder, in place of ID and SAMPLES")
                          ->expected(1)
                          ->allow_extra_args(false)
                          ->excludes(id)
                          ->excludes("--add", "--replace");
  add_dataset_options(enrolling);
  option(enrolling, "--report", request_.output, "FILE", "Add what is refused to this CSV file");
  for (const char* name : {"--modality", "--split", "--report"}) {
    enrolling->get_option(name)->needs(many);
  }
}

void Parser::add_people_commands() {
  CLI::App* verifying = command("verify", verify, "Is this the enrolled person?",
                                "verify alice --face a3.jpg --voice a3.wav");
  add_id(verifying);
  add_samples(verifying);
  add_deciding_options(verifying);
  verifying->add_option("--step-up", request_.context.step_up, "Go on from that borderline result")
      ->type_name("TOKEN")
      ->group("POLICY")
      ->check(not_empty_);
  verifying
      ->add_flag("--refresh", request_.options.policy.refresh,
                 "Learn from a confident, live accept of several traits")
      ->group("POLICY");

  verifying
      ->add_option("--challenge", request_.context.challenge, "The video answers that challenge")
      ->type_name("TOKEN")
      ->group("POLICY")
      ->check(not_empty_);

  add_id(command("challenge", challenge, "Ask for head turns, for the next verify with a video",
                 "challenge alice --json"));

  CLI::App* identifying =
      command("identify", identify, "Who is this, if anyone?", "identify --face door.jpg");
  add_samples(identifying);
  add_deciding_options(identifying);

  command("list", list, "Show who is enrolled", "list --json");

  CLI::App* removing = command("remove", remove, "Erase a person, or one of their traits",
                               "remove alice --trait voice");
  add_id(removing);
  removing->add_option("--trait", request_.trait, "Only this trait")->check(not_empty_);

  CLI::App* renewing =
      command("renew", renew, "Revoke every earlier copy of a person's record", "renew alice");
  add_id(renewing);
  renewing->add_flag("--renewable", request_.options.policy.renewable,
                     "Also keep embeddings under a keyed rotation");

  CLI::App* unlocking =
      command("unlock", unlock, "End the wait after failed attempts", "unlock alice");
  unlocking->add_option("ID", request_.id, "The person")
      ->excludes(unlocking->add_flag("--identify", request_.identification,
                                     "Refill the budget of identify instead"));
}

void Parser::add_monitor_command() {
  CLI::App* watching = command(
      "monitor", monitor, "After a login: read evidence as JSON lines, and print the level of risk",
      "monitor alice --json < events.jsonl");
  add_id(watching);
  add_idle(watching);
  option(watching, "--grace", request_.patience.grace, "SECONDS",
         "End the login if not verified in this time [120]");
  add_dpi(watching);
  add_deciding_options(watching);
  for (const char* name : {"--explain", "--risk"}) {
    watching->remove_option(watching->get_option(name));
  }
}

void Parser::add_audit_command() {
  CLI::App* auditing = command("audit", audit, "Show what was decided, or mark a decision wrong",
                               "audit alice --after 120");
  const std::array filters{
      auditing->add_option("ID", request_.id, "Only this person's events")->check(not_empty_),
      auditing->add_option("--after", request_.audit.after, "Only later events than this")
          ->type_name("EVENT"),
      auditing->add_flag("--wrong", request_.audit.only_wrong, "Only those marked wrong"),
      auditing->add_option("--most", request_.audit.most, "Only the first N [1000]")
          ->type_name("N")
          ->check(CLI::Range(1UZ, 1'000'000UZ))};
  CLI::Option* marking =
      auditing->add_option("--mark-wrong", request_.wrong_event, "Note that this was wrong")
          ->type_name("EVENT")
          ->check(CLI::PositiveNumber);
  CLI::Option* pruning =
      auditing->add_option("--prune", request_.prune_days, "Erase events older than this")
          ->type_name("DAYS")
          ->check(CLI::Range(0, 36'500))
          ->excludes(marking);
  for (CLI::Option* filter : filters) {
    filter->excludes(marking, pruning);
  }
}

void Parser::add_key_commands() {
  CLI::App* keys =
      command("keys", list_keys, "List, rotate, lock, share or revoke keys", "keys rotate");
  keys->require_subcommand(0, 1);
  const auto add_post_quantum = [&](CLI::App* to) {
    to->add_flag("--post-quantum", request_.rotation.post_quantum,
                 "Seal with ML-KEM as well as ElGamal");
  };
  const auto add_output = [&](CLI::App* to) {
    option(to, "-o,--output", request_.output, "FILE", "A new file, or -")->required();
  };
  const auto add_new_passphrase = [&](CLI::App* to, const char* help) {
    return option(to, "--new-passphrase-file", request_.new_passphrase, "FILE", help);
  };

  command("list", list_keys, "Show the keys and the stations", "keys list", keys);
  add_post_quantum(
      command("create", create_keys, "Make the first keys", "keys create --post-quantum", keys));

  CLI::App* rotating = command("rotate", rotate_keys, "Make new keys, and seal the store with them",
                               "keys rotate", keys);
  add_post_quantum(rotating);
  rotating->add_flag("--keys-only", request_.rotation.keys_only,
                     "Leave the store to the next rotate, once every host has the keys");

  CLI::App* locking =
      command("passphrase", change_passphrase, "Set, change or remove the keys' passphrase",
              "keys passphrase --new-passphrase-file words.txt", keys);
  add_new_passphrase(locking, "Its first line [ask on the terminal]")
      ->excludes(locking->add_flag("--remove", request_.unlocking, "Unlock the keys for good"));

  add_output(command("bundle", bundle_keys, "Write all the keys as one file, for a secret manager",
                     "keys bundle --output site.keys", keys));
  add_output(command("public", public_keys, "Write the public keys, for another site",
                     "keys public --output site.pub", keys));

  CLI::App* adding = command("station", add_station, "Make keys that only enrol new people",
                             "keys station lobby --output lobby.keys", keys);
  adding->add_option("NAME", request_.id, "The station")->required();
  add_output(adding);
  add_new_passphrase(adding, "Lock them with its first line");

  command("revoke", revoke_key, "Believe nothing that a station or a retired key signed",
          "keys revoke lobby", keys)
      ->add_option("KEY", request_.id, "A station's name, or an id")
      ->required();
}

void Parser::add_transfer_commands() {
  CLI::App* exporting = command("export", export_people,
                                "Write everyone to a signed, encrypted file", "export backup.ipse");
  exporting->add_option("FILE", request_.output, "The file")->required()->check(not_empty_);
  option(exporting, "--to", request_.key, "FILE", "Another site's public keys [our own]");

  CLI::App* importing =
      command("import", import_people, "Take people from such a file", "import backup.ipse");
  importing->add_option("FILE", request_.file, "The file")->required();
  option(importing, "--from", request_.key, "FILE",
         "The public keys of the site that made it [our own]");
  importing->add_flag("--replace", request_.replace, "Overwrite people who are enrolled");
  importing->add_flag("--restore-removed", request_.restore_removed,
                      "Also take records that were removed since");
}

void Parser::add_encrypted_commands() {
  CLI::App* group = command("encrypted", nullptr, "Match references that stay encrypted",
                            "encrypted keys roles/");
  group->require_subcommand(1);
  const auto role = [&](const char* name, Command run, const char* summary, const char* example,
                        const char* key) {
    CLI::App* added = command(name, run, summary, example, group);
    option(added, "--key", request_.key, "FILE", key)->required();
    return added;
  };
  const auto add_output = [&](CLI::App* to) {
    option(to, "-o,--output", request_.output, "FILE", "Where to write it, or -")->required();
  };

  command("keys", encrypted_keys, "Make a key for each of the three roles", "encrypted keys roles/",
          group)
      ->add_option("FOLDER", request_.output, "Where to write them")
      ->required()
      ->check(not_empty_);

  CLI::App* enrolling =
      role("enrol", encrypted_enrol, "The enroller: make a person's reference",
           "encrypted enrol alice --face a1.jpg --key enroller.pem -o alice.ref", "enroller.pem");
  CLI::App* asking =
      role("ask", encrypted_ask, "The matcher: make a request for the key holder",
           "encrypted ask alice --face a2.jpg --reference alice.ref --key matcher.pem -o request",
           "matcher.pem");
  for (CLI::App* one : {enrolling, asking}) {
    add_id(one);
    add_samples(one);
    add_output(one);
  }
  option(asking, "--reference", request_.file, "FILE", "What the enroller made")->required();

  CLI::App* answering = role("answer", encrypted_answer, "The key holder: answer a request",
                             "encrypted answer request --key holder.pem -o answer", "holder.pem");
  answering->add_option("REQUEST", request_.file, "From the matcher")->required();
  add_output(answering);
  add_policy(answering);
  answering->remove_option(answering->get_option("--risk"));
  answering
      ->add_flag("--require-liveness", request_.options.policy.require_liveness,
                 "Accept only samples that every spoof check assessed")
      ->group("POLICY");
  option(answering, "--ledger", request_.limits.ledger, "FILE",
         "The counts of answers, or a postgresql:// URL [the key's name + .db]");
  option(answering, "--answers-an-hour", request_.limits.answers_an_hour, "N",
         "To everyone together [240]");

  CLI::App* deciding =
      role("decide", encrypted_decide, "The matcher: check the answer, and print it",
           "encrypted decide request answer --key matcher.pem", "matcher.pem");
  deciding->add_option("REQUEST", request_.file, "What ask wrote")->required();
  deciding->add_option("ANSWER", request_.second_file, "What the key holder wrote")->required();
}

void Parser::add_stage_commands() {
  CLI::App* inspecting =
      command("inspect", inspect, "Say whether a sample is usable, how good, and if suspect",
              "inspect fingerprint thumb.wsq --picture found.png");
  add_trait_and_file(inspecting, "FILE", "The sample");
  inspecting->add_option("--picture", request_.picture, "Draw what was found in a picture, as PNG")
      ->type_name("FILE")
      ->check(not_empty_);

  CLI::App* encoding = command("encode", encode, "Make a sealed template of a sample",
                               "encode voice hello.wav --output hello.sealed");
  add_trait_and_file(encoding, "FILE", "The sample");
  encoding->add_option("-o,--output", request_.output, "Where to write it [standard output]")
      ->type_name("FILE");
  CLI::Option* plain =
      encoding->add_flag("--plain", request_.plain, "Write the features in the clear instead");
  encoding
      ->add_option("--format", request_.format,
                   "With --plain: csv, iso or ansi [iso for a fingerprint, else csv]")
      ->type_name("NAME")
      ->needs(plain);
  option(encoding, "--renewable", request_.label, "LABEL",
         "With --plain: turn the embedding by your keys and this label")
      ->needs(plain)
      ->excludes("--format");

  CLI::App* comparing =
      command("compare", compare, "Are two samples of one person?", "compare face a.jpg b.jpg");
  add_trait_and_file(comparing, "A", "The reference: a sample or a sealed template");
  comparing->add_option("B", request_.second_file, "The probe: likewise")->required();
  comparing->add_flag("--require-liveness", request_.options.policy.require_liveness,
                      "Accept B only if every spoof check can assess it");
}

void Parser::add_model_commands() {
  CLI::App* models =
      command("models", list_models, "List or fetch the pretrained models", "models fetch");
  command("list", list_models, "Show each model, its licence and its training data", "models list",
          models);
  command("fetch", fetch_models, "Download and prepare models", "models fetch yunet sface", models)
      ->add_option("NAME", request_.names, "Only these [all]");
}

void Parser::add_leakage_and_calibration_commands() {
  CLI::App* leaking = command("leakage", leakage, "Measure what each kind of template gives away",
                              "leakage manifest.csv --modality face");
  leaking->add_option("DATASET", request_.names, "Manifests with train and test splits")
      ->required();
  leaking->add_option("--modality", request_.trait, "Keep only this trait");
  add_dpi(leaking);

  CLI::App* calibrating =
      command("calibrate", calibrate, "Fit a pack to your own people and sensors",
              "calibrate staff/ --modality face --output site.json");
  calibrating->add_option("DATASET", request_.names, "Manifests or folders")->required();
  add_dataset_options(calibrating);
  calibrating->add_option("-o,--output", request_.output, "The pack to write, for --pack")
      ->type_name("FILE")
      ->required();
  calibrating->add_flag("--fit-projection", request_.fit_projection,
                        "Also learn what poor samples do to embeddings; needs hundreds of people");
  calibrating->add_flag("--force", request_.force, "Take the new fit without checking it");
}

void Parser::add_fuse_command() {
  CLI::App* fusing = command("fuse", fuse, "Fit or apply a fusion of any systems' score files",
                             "fuse face.csv voice.csv --fit fusion.json");
  fusing->add_option("SCORES", request_.names, "A file for each system")->required();
  CLI::Option* applying =
      fusing->add_option("--model", request_.file, "Apply this model")->type_name("FILE");
  fusing->add_option("--fit", request_.output, "Fit a model, and write it here")
      ->type_name("FILE")
      ->excludes(applying);
  fusing->add_option("--scores", request_.protocol.scores, "Write the fused trials as CSV")
      ->type_name("FILE")
      ->needs(applying);
  add_fuser(fusing, "gbm, weighted or sum [gbm, or the model's]");
}

void Parser::add_training_command() {
  CLI::App* training = command("train", train, "Train the shared networks, and make a pack",
                               "train fine-tune staff/ --modality voice --output staff-pack");
  training
      ->add_option("RECIPE", request_.file,
                   "trunks, fine-tune, fusion, spoof, another in docs/training.md, or a file")
      ->required();
  training->add_option("DATASET", request_.names, "Manifests or folders")->required();
  add_dataset_options(training);
  training->add_option("-o,--output", request_.output, "A new folder, or an unfinished run's")
      ->type_name("FOLDER")
      ->check(not_empty_)
      ->required();
  training->add_option("--epochs", request_.epochs, "Instead of the recipe's")->type_name("N");
  training->add_option("--seed", request_.seed, "Instead of the recipe's")->type_name("N");
  training->add_option("--cache", request_.cache, "Keep prepared samples, sealed, for later runs")
      ->type_name("FOLDER");
  option(training, "--start-from", request_.second_file, "PACK", "Take the first weights from it");
  option(training, "--adversarial", request_.adversarial, "ATTACK",
         "Also learn from perturbed samples")
      ->check(CLI::IsMember({"fgsm", "pgd"}));
  training->add_flag("--dp-sgd", request_.dp_sgd, "Train with differential privacy");

  CLI::App* perturbing = command("perturb", perturb, "Measure trained networks under FGSM and PGD",
                                 "perturb trunks manifest.csv --pack trunks");
  perturbing->add_option("RECIPE", request_.file, "The one that trained those of --pack")
      ->required();
  perturbing->add_option("DATASET", request_.names, "Manifests or folders")->required();
  add_dataset_options(perturbing);
}

}  // namespace ipse::cli
