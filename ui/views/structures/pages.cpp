#include "ui/views/structures/pages.hpp"

#include "ui/views/structures/class_codes_view.hpp"
#include "ui/views/structures/codes_view.hpp"
#include "ui/views/structures/edit_view.hpp"
#include "ui/views/structures/information_views.hpp"
#include "ui/views/structures/patch_views.hpp"
#include "ui/views/structures/rbm_page.hpp"
#include "ui/views/structures/selection_view.hpp"
#include "ui/views/structures/study_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

QWidget* makeStructuresPage(Workbench& bench) {
  auto* page = new TabbedPage("structureTabs");
  page->addView(QObject::tr("Side by side"), new SelectionView(bench));
  page->addView(QObject::tr("All patches"), new AllPatchesView(bench));
  page->addView(QObject::tr("Across trials"), new StabilityView(bench));
  page->addView(QObject::tr("Edit"), new EditView(bench));
  page->addView(QObject::tr("Codes"), new CodesView(bench), QObject::tr("The codes of the current sample"));
  page->addView(QObject::tr("By class"), new ClassCodesView(bench), QObject::tr("The codes that speak for a class"));
  page->addView(QObject::tr("RBM-LBP"), new RbmPage(bench.workspace, bench.jobs),
                QObject::tr("Follow the rotation-invariant descriptor"));
  return page;
}

QWidget* makeInformationPage(Workbench& bench) {
  auto* page = new TabbedPage("informationTabs");
  page->addView(QObject::tr("Approximated and true"), makeInformationStudyView(bench));
  page->addView(QObject::tr("Against accuracy"), makeAccuracyStudyView(bench),
                QObject::tr("Does information predict accuracy?"));
  page->addView(QObject::tr("By number of neighbours"), makeCurvesView(bench));
  page->addView(QObject::tr("Against random"), makeRandomRankView(bench));
  page->addView(QObject::tr("Pairs"), new PairsView(bench));
  return page;
}

}  // namespace lbpw::ui
