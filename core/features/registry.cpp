#include "core/base/lists.hpp"
#include "core/features/method.hpp"
#include "core/select/selection.hpp"

namespace lbpw {

// Each is defined in the method's own file.
Method autoMethod();
Method selectorMethod(Selector selector);
Method customStructureMethod();
Method centristMethod();
Method lbpMethod();
Method ltpMethod();
Method lqpMethod();
Method wldMethod();
Method lbpTopMethod();
Method vlbpMethod();
Method lbpRiu2Method();
Method lbpHfMethod();
Method dlbpMethod();
Method olbpMethod();
Method clbpMethod();
Method rbmLbpMethod();
Method glcmMethod();
Method gaborMethod();
Method networkMethod();

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods = [] {
    std::vector<Method> all =
        mapped(allSelectors(), [](const SelectorInfo& info) { return selectorMethod(info.selector); });
    all.insert(all.end(),
               {autoMethod(), customStructureMethod(), centristMethod(), lbpMethod(), ltpMethod(), lqpMethod(),
                wldMethod(), lbpTopMethod(), vlbpMethod(), lbpRiu2Method(), lbpHfMethod(), dlbpMethod(), olbpMethod(),
                clbpMethod(), rbmLbpMethod(), glcmMethod(), gaborMethod(), networkMethod()});
    return all;
  }();
  return methods;
}

}  // namespace lbpw
